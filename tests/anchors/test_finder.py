import pytest

SETUP = "[metadata]\nname = shop\nversion = 1.0\n\n[options]\npython_requires = >=3.9\n"


@pytest.mark.parametrize(
    ("text", "old", "new", "is_stale"),
    [
        ("bump the version in setup.cfg", "1.0", "1.1", False),
        ("bump the version in setup.cfg", "version = 1.0\n", "", True),
        ("python_requires in setup.cfg is 3.9", "1.0", "1.1", False),
        ("python_requires in setup.cfg is 3.9", "3.9", "3.10", True),
        ("setup.cfg is fragile", "1.0", "1.1", True),
    ],
)
def test_only_what_the_entry_is_about_makes_it_stale(project, memory, text, old, new, is_stale):
    project.put("setup.cfg", SETUP)
    memory.save("Gotchas", text)
    project.put("setup.cfg", SETUP.replace(old, new))
    assert bool(memory.stale()) == is_stale
    assert ("perhaps elsewhere" in memory.brief()) == ("fragile" in text)


@pytest.mark.parametrize("name", ["no_git_env", "env=no_git_env()", "`env=no_git_env()`"])
def test_a_call_is_anchored_like_the_bare_name(project, memory, name):
    project.put("git.py", "def no_git_env():\n    return {}\n")
    assert memory.save("Gotchas", f"always pass {name}").anchors == ["git.py#no_git_env"]


@pytest.mark.parametrize(("name", "users"), [("screen.say_line", 1), ("say_line()", 40)])
def test_a_rule_goes_stale_once_its_function_is_gone(project, memory, name, users):
    project.put("app/screen.py", "def say_line(text):\n    print(text)\n")
    for n in range(users):
        project.put(f"app/use{n}.py", "from app import screen\n\nscreen.say_line('hello')\n")
    memory.save("Conventions", f"print through `{name}`")
    assert not memory.stale()
    project.put("app/screen.py", "def shout(text):\n    raise SystemExit(text)\n")
    assert memory.stale()
