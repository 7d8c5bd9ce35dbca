import json

import pytest

from memloop import MemloopError, Memory


def test_a_principal_cannot_retire_a_hidden_entry_by_importing_its_id(project, memory):
    project.write("schema.yaml", "grants:\n  bot: {write: [web]}\n")
    hidden = memory.save("Gotchas", "of ops", scope="ops")
    backup = memory.export()
    backup["schema"] = ""
    backup["entries"][0].update(scope="web", cold=True, file="archive.md")
    path = project.put("backup.json", json.dumps(backup))
    with pytest.raises(MemloopError, match="reuse the id"):
        Memory.open(project.path, principal="bot").import_from(path)
    assert memory.show(hidden.id).status == "live"


def test_a_patch_goes_with_the_last_record_that_names_it(repo, memory):
    repo.put("a.py", "edited\n")
    (record,) = memory.capture("why")
    log = repo.read("changes.md")
    repo.write("changes.md", log + log.splitlines()[-1].replace(record.id, "twin1") + "\n")
    memory.purge(record.id)
    assert "+edited" in memory.patch("twin1")
    memory.purge("twin1")
    assert list(repo.folder.glob(".local/patches/*")) == []


def test_an_automatic_records_patch_is_never_shared(repo, memory):
    memory.configure("share_patches", "on")
    repo.put("a.py", "edited\n")
    repo.cli("job", "capture", repo.path)
    assert "+edited" in memory.patch(memory.changes()[0].id)
    assert list(repo.folder.glob("patches/*")) == []


def test_correcting_a_retracted_entry_leaves_it_retracted(memory):
    wrong = memory.retract(memory.save("Gotchas", "wrong").id, "why")
    assert "already retracted" in memory.save("Gotchas", "right", supersedes=wrong.id).notes[0]
    assert memory.show(wrong.id).history == wrong.history
