import pytest

from memloop import MemloopError, Memory


def test_an_edit_keeps_the_id_and_author_and_says_who_edited(project, memory):
    entry = memory.save("Gotchas", "the cahce is cold")
    edited = Memory.open(project.path, author="Editor").edit(entry.id, "the cache is cold")
    assert (edited.id, edited.author, edited.text) == (entry.id, entry.author, "the cache is cold")
    assert [(e["action"], e["author"]) for e in edited.history] == [("edited", "Editor")]
    memory.undo()
    assert memory.show(entry.id).text == "the cahce is cold"


def test_a_repeat_in_another_case_or_with_a_full_stop_is_a_repeat(memory):
    first = memory.save("Gotchas", "the cache is cold")
    assert memory.save("Gotchas", "The cache is cold.").id == first.id


DRAFTS = "Pull requests start as drafts\n- before running: `gh pr create` unless `--draft`"


def test_new_words_keep_the_triggers(memory):
    entry = memory.save("Conventions", DRAFTS)
    assert memory.edit(entry.id, "Open pull requests as drafts").text == (
        "Open pull requests as drafts\n- before running: `gh pr create` unless `--draft`"
    )


def test_new_triggers_replace_the_old(memory):
    entry = memory.save("Conventions", DRAFTS)
    text = "Open merge requests as drafts\n- before running: `glab mr create`"
    assert memory.edit(entry.id, text).text == text


def test_the_same_words_alone_remove_the_triggers(memory):
    entry = memory.save("Decisions", DRAFTS)
    edited = memory.edit(entry.id, "Pull requests start as drafts")
    assert edited.text == entry.text.partition("\n")[0]


def test_an_entry_with_triggers_cannot_be_edited_to_nothing(memory):
    entry = memory.save("Conventions", DRAFTS)
    with pytest.raises(MemloopError):
        memory.edit(entry.id, " ")
    assert memory.show(entry.id).text == DRAFTS


def test_a_file_that_only_a_trigger_names_is_not_anchored(repo):
    repo.put("src/deploy.py", "x = 1\n")
    memory = Memory.open(repo.path)
    entry = memory.save("Gotchas", "staging is wiped\n- before running: `python src/deploy.py`")
    assert memory.edit(entry.id, "staging is wiped weekly").anchors == []
    assert memory.edit(entry.id, "src/deploy.py wipes staging").anchors == ["src/deploy.py"]
