import time


def test_a_large_rebuild_serves_the_hot_layer_and_follows_later(project):
    retired = "- revived by a merge <!-- id:r1 -->\n"
    project.write("MEMORY.md", f"## Gotchas\n- hot\n{retired}")
    project.write(
        "archive.md", retired + "".join(f"- old {n} about src/f{n}.py\n" for n in range(2000))
    )
    context = project.hook("session_start").context
    assert "hot" in context
    assert "revived" not in context
    deadline = time.monotonic() + 120
    while not (found := project.touch("src/f7.py").context) and time.monotonic() < deadline:
        time.sleep(0.2)
    assert "old 7 " in found
