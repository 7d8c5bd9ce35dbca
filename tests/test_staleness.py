import pytest
from helpers import ids

from memloop.text.symbols import fingerprint

CODE = "def late_fee(days):\n    return days * 2\n\n\ndef other():\n    return 1\n"


@pytest.fixture
def entry(project, memory):
    project.put("src/fees.py", CODE)
    project.commit("add fees")
    return memory.save("Gotchas", "late_fee in src/fees.py ignores holidays")


@pytest.mark.parametrize(
    ("text", "anchors"),
    [
        ("see (src/fees.py:12).", ["src/fees.py"]),
        ("`other` in fees.py", ["src/fees.py#other"]),
        ("`other` is slow", ["src/fees.py#other"]),
        ("late_fee is slow", ["src/fees.py#late_fee"]),
        ("src/missing.py and ../outside.py and the other thing", []),
    ],
)
def test_what_the_text_names_is_anchored(entry, memory, text, anchors):
    assert memory.save("Gotchas", text).anchors == anchors


def test_an_edit_elsewhere_or_to_layout_leaves_it_fresh(project, memory, entry):
    project.put("src/fees.py", "import os\n" + CODE.replace("1", "9").replace("days * 2", "(days*2)  # doubled"))
    assert memory.stale() == []
    assert project.cli("stale", "--check") == "Nothing is stale.\n"


def test_an_edit_in_the_function_names_its_commit_until_confirmed(project, memory, entry):
    for message, code in [
        ("unrelated", CODE + "x = 1\n"),
        ("triple", CODE.replace("2", "3")),
        ("again", CODE.replace("2", "3") + "y = 1\n"),
    ]:
        project.put("src/fees.py", code)
        project.commit(message)
    (found,) = memory.stale()
    assert (found.why, [commit["subject"] for commit in found.commits]) == ("src/fees.py#late_fee changed", ["triple"])
    assert "(stale: src/fees.py#late_fee changed)" in project.hook("session_start").context
    assert project.run("stale", "--check").returncode == 1
    assert ids(project.clone("shallow", "--depth=1").memory.stale()) == [entry.id]
    memory.confirm(entry.id)
    assert memory.stale() == []


@pytest.mark.parametrize("how", ["unstaged", "staged", "committed twice", "shallow"])
def test_a_rename_is_followed(project, entry, how):
    (project.path / "src/fees.py").rename(project.path / "src/money.py")
    if how != "unstaged":
        project.git("add", "-A")
    if how in ("committed twice", "shallow"):
        project.commit()
        project.git("mv", "src", "lib")
        project.commit()
    memory = (project.clone("shallow", "--depth=1") if how == "shallow" else project).memory
    assert memory.stale() == []
    assert memory.confirm(entry.id)[0].anchors[0].endswith("/money.py#late_fee")


def test_a_deleted_file_or_symbol_is_gone(project, memory, entry):
    project.put("src/fees.py", "x = 1\n")
    assert memory.stale()[0].why.endswith("gone")
    (project.path / "src/fees.py").unlink()
    project.commit("drop fees")
    assert memory.stale()[0].commits[0]["subject"] == "drop fees"


def test_a_wrong_anchor_is_refused(project, entry):
    assert "no such file" in project.refused("save", "Gotchas", "x", "--anchor", "../gitconfig")
    assert "has no nothing" in project.refused("save", "Gotchas", "x", "--anchor", "src/fees.py#nothing")


@pytest.mark.parametrize(
    ("name", "symbol", "code"),
    [
        (
            "a.ts",
            "fee",
            "export function fee(a: {x: 1}): number {\n  const s = '}'; // }\n  return IN;\n}\nfee(OUT);\n",
        ),
        ("a.js", "fee", "const fee = (a) => {\n  return /[}]/.test(a) ? IN : `}`;\n};\nif (fee(1)) { OUT }\n"),
        ("a.ts", "A.fee", "class A<T> {\n  async fee<U>(a) { return IN }\n}\nclass B {\n  fee() { return OUT }\n}\n"),
        ("a.go", "fee", "func (s *S) fee(a int) (int, error) {\n\treturn IN, nil\n}\nfunc b() { OUT }\n"),
        ("a.rs", "fee", "pub fn fee<'a>(s: &'a str) -> u8 {\n    let c = '}';\n    IN\n}\nfn b() { OUT }\n"),
        (
            "A.java",
            "fee",
            "class A {\n  int fee(int a) throws E\n  {\n    return IN;\n  }\n  int b() { return fee(OUT); }\n}\n",
        ),
        ("a.c", "fee", "static int\nfee(int a)\n{\n  return IN;\n}\nint b(void) { return OUT; }\n"),
        ("a.py", "A.fee", "class A:\n    @cache(IN)\n    def fee(self): pass\nclass B:\n    def fee(self): OUT\n"),
    ],
)
def test_a_symbol_changes_only_with_its_own_code(name, symbol, code):
    def mark(text):
        return fingerprint(name, text.encode(), symbol)

    assert mark(code) == mark(code.replace("OUT", "X")) == mark(code.replace("\n", "\r\n")) != ""
    assert mark(code) != mark(code.replace("IN", "X"))


def test_a_python_fingerprint_is_the_same_on_every_version():
    code = b"@a.b\nasync def f(x: int = 0, *, y=None):\n    'doc'\n    return [f'{x!r:>3}' for x in y[1:] if x]\n"
    assert fingerprint("a.py", code, "f") == "bcdd059e"
    assert fingerprint("a.py", code.replace(b"= 0", b"= False"), "f") != fingerprint("a.py", code, "f")


def test_an_archived_entry_still_comes_with_its_renamed_file(project, memory, entry):
    memory.archive(entry.id)
    project.git("mv", "src/fees.py", "src/money.py")
    project.hook("session_start")
    assert "ignores holidays" in project.touch("src/money.py").context
