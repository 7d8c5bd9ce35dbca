def test_stop_warns_once_and_counts_characters_of_content(project):
    project.write("MEMORY.md", "- " + "漢" * 7000 + f"\n<!-- {'x' * 9000} -->\n")
    assert project.hook("stop").data == {}
    before = project.write("MEMORY.md", "- " + "漢" * 8100 + "\n").read_bytes()
    replies = [project.hook("stop").data for _ in range(10)]
    assert [list(reply) for reply in replies] == [["systemMessage"]] + [[]] * 9
    assert (project.folder / "MEMORY.md").read_bytes() == before
    assert "/compress" in replies[0]["systemMessage"]
