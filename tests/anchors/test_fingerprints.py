import pytest

from memloop.anchors.fingerprints import of_code as fingerprint


@pytest.mark.parametrize(
    ("name", "symbol", "code"),
    [
        (
            "a.ts",
            "fee",
            "export function fee(a: {x: 1}): number {\n  const s = '}'; // }\n"
            "  return IN;\n}\nfee(OUT);\n",
        ),
        (
            "a.js",
            "fee",
            "const fee = (a) => {\n  return /[}]/.test(a) ? IN : `}`;\n};\nif (fee(1)) { OUT }\n",
        ),
        (
            "a.ts",
            "A.fee",
            "class A<T> {\n  async fee<U>(a) { return IN }\n}\nclass B {\n"
            "  fee() { return OUT }\n}\n",
        ),
        (
            "a.go",
            "fee",
            "func (s *S) fee(a int) (int, error) {\n\treturn IN, nil\n}\nfunc b() { OUT }\n",
        ),
        (
            "a.rs",
            "fee",
            "pub fn fee<'a>(s: &'a str) -> u8 {\n    let c = '}';\n    IN\n}\nfn b() { OUT }\n",
        ),
        (
            "A.java",
            "fee",
            "class A {\n  int fee(int a) throws E\n  {\n    return IN;\n  }\n"
            "  int b() { return fee(OUT); }\n}\n",
        ),
        ("a.c", "fee", "static int\nfee(int a)\n{\n  return IN;\n}\nint b(void) { return OUT; }\n"),
        (
            "a.py",
            "A.fee",
            "class A:\n    @cache(IN)\n    def fee(self): pass\nclass B:\n    def fee(self): OUT\n",
        ),
    ],
)
def test_a_symbol_changes_only_with_its_own_code(name, symbol, code):
    def mark(text):
        return fingerprint(name, text.encode(), symbol)

    assert mark(code) == mark(code.replace("OUT", "X")) == mark(code.replace("\n", "\r\n")) != ""
    assert mark(code) != mark(code.replace("IN", "X"))


def test_a_python_fingerprint_is_the_same_on_every_version():
    code = (
        b"@a.b\nasync def f(x: int = 0, *, y=None):\n    'doc'\n"
        b"    return [f'{x!r:>3}' for x in y[1:] if x]\n"
    )
    assert fingerprint("a.py", code, "f") == "bcdd059e"
    assert fingerprint("a.py", code.replace(b"= 0", b"= False"), "f") != fingerprint(
        "a.py", code, "f"
    )
