from memloop import Entry


def test_its_attributes_and_its_dict_are_the_json(project, memory):
    project.put("a.py", "x = 1\n")
    memory.capture("why")
    memory.archive(memory.save("Gotchas", "about a.py", tags=["t"]).id)
    found = memory.list(status="all")
    assert [entry.to_dict() for entry in found] == project.json("list", "--status", "all")
    note = memory.recall("about")[0]
    assert isinstance(note, Entry)
    assert note.to_dict() == {name: getattr(note, name) for name in note.to_dict()}
    assert {note} == {memory.show(note.id)}
    assert memory.show(note.id).times_given == 0
