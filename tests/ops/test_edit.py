from memloop import Memory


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
