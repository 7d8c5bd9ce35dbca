from helpers import eventually


def test_a_large_rebuild_serves_the_hot_layer_and_follows_later(project):
    retired = "- revived by a merge <!-- id:r1 -->\n"
    project.write("MEMORY.md", f"## Gotchas\n- hot\n{retired}")
    project.write(
        "archive.md", retired + "".join(f"- old {n} about src/f{n}.py\n" for n in range(2000))
    )
    context = project.hook("session_start").context
    assert "hot" in context
    assert "revived" not in context
    assert "old 7 " in eventually(lambda: project.touch("src/f7.py").context)
