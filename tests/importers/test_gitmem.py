import stores
from helpers import by_text, texts


def test_gitmem(project, memory):
    stores.gitmem(project.path / ".gitmem")
    memory.import_from(project.path)
    found = by_text(memory)
    assert {text: entry.status for text, entry in found.items()} == {
        "Water at dusk.": "live",
        "Water at noon.": "superseded",
        "The pump hums.": "live",
        "Frost is coming.": "expired",
        "Moles eat roots.": "retracted",
        "Close the gate.": "live",
    }
    pump = found["The pump hums."]
    assert (pump.scope, pump.tags, pump.anchors, pump.author, pump.date) == (
        "farm/all",
        ["pump"],
        ["pump.py#run"],
        "planner",
        "2026-03-01",
    )
    assert pump.sources == found["Water at dusk."].supersedes == [found["Water at noon."].id]
    assert found["Water at dusk."].section == "Decisions"
    assert texts(memory.recall("It was voles", substring=True)) == ["Moles eat roots."]


def test_a_bad_record_is_skipped_by_line_and_the_rest_arrive(memory, source):
    log = stores.gitmem(source) / "log/2026/03/01.jsonl"
    log.write_bytes(
        b"\xef\xbb\xbf"
        + log.read_bytes().replace(b"\n", b"\r\n")
        + b'{"cut\n{"id": "9", "kind": "decision"}\n'
        + b"[" * 99_999
    )
    report = memory.import_from(source)
    assert report["added"] == 5
    assert sorted(skipped["record"] for skipped in report["skipped"]) == [
        "01.jsonl:10",
        "01.jsonl:8",
        "01.jsonl:9",
    ]
