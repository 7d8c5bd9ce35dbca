from helpers import Project, texts


def test_topic_files_are_named_and_searched_with_their_front_matter(project, memory):
    front = "---\nname: Login\ndescription: how tokens rotate\n---\n"
    project.write("auth/login.md", f"{front}## Staging\n- Sessions are refreshed nightly\n")
    assert "- auth/login.md: how tokens rotate" in memory.brief()
    assert texts(memory.recall("rotate")) == ["Login: how tokens rotate"]
    assert "Staging › Sessions are" in project.cli("recall", "nightly")

    other = Project.create(project.path.parent / "other")
    other.memory.import_from(other.put("backup.json", project.cli("export")))
    assert other.read("auth/login.md") == project.read("auth/login.md")
    other.memory.undo()
    assert other.memory.recall("nightly") == []

    for n in range(200):
        project.write(f"topic{n}.md", "x")
    assert project.json("brief")["sections"]["Topic Files"] <= 700
