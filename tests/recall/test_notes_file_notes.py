from helpers import Project


def test_a_file_brings_its_entries_once_and_again_after_a_compaction(project, memory):
    project.put("src/a.py", "x = 1\n")
    memory.save("Gotchas", "in the brief already: src/a.py")
    memory.archive(
        [memory.save("Gotchas", f"archived {n}", anchors=["src/a.py"]).id for n in range(4)]
    )
    memory.retract(memory.save("Gotchas", "wrong about src/a.py").id, "no")
    project.hook("session_start")
    assert project.touch("src/b.py").data == {}
    given = [project.touch("src/a.py").context for _ in range(3)]
    assert [context.count("\n- [") for context in given] == [3, 1, 0]
    assert ["1 more note on this file" in context for context in given] == [True, False, False]
    assert not any(word in "".join(given) for word in ("already", "wrong"))
    project.hook("session_start", source="compact")
    assert "archived 3" in project.touch("src/a.py").context


def test_the_symbol_in_hand_comes_first(project, memory):
    path = project.put("fees.py", "".join(f"def fee_{n}():\n    return 10{n}\n" for n in range(6)))
    for n in range(6):
        memory.save("Gotchas", f"fee_{n} in fees.py has quirk {'abcdef'[n]}")
    given = {"file_path": str(path), "new_string": "def fee_1():\n    return 101"}
    context = project.hook("post_tool_use", tool_name="Edit", tool_input=given).context
    assert "fee_1" in context.split("\n- [")[1]


def test_from_the_root_a_file_brings_its_packages_entries(project, memory):
    memory.init()
    web = Project(project.put("packages/web/app.js", "x\n").parent)
    web.memory.init(here=True)
    web.memory.save("Gotchas", "app.js must load last")
    assert (
        "(from packages/web) app.js must load last" in project.touch("packages/web/app.js").context
    )
