import pytest

from memloop.hosts.transcripts.base import records


@pytest.mark.parametrize("damage", ['{"type":"user","message":{"content":"cut he', "\0" * 300])
def test_a_record_glued_to_a_torn_one_is_read(tmp_path, damage):
    path = tmp_path / "torn.jsonl"
    path.write_text(damage + '{"type":"user","message":{"type":"text"}}\n')
    assert [record["type"] for record, _, _ in records(str(path))] == ["user"]
