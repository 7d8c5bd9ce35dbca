import pytest
from helpers import bullets, unavailable
from transcripts import Transcript

from memloop import Memory

NOTES = [
    "[kiosk] barcode scanners send a trailing carriage return, so lookups miss",
    "pino-pretty cannot be resolved as a transport under bun: pass it as a stream to createLogger",
    "the staging database is wiped on Tuesdays",
    "ECONNREFUSED means that docker is down",
    *(f"the tests in src/part{n} need the script{n} fixture" for n in range(16)),
]
OUTPUT = """error: unable to determine transport target for "pino-pretty"
      at createLogger (src/log.ts:31:10)"""


@pytest.fixture
def noted(project):
    project.write("archive.md", bullets("Archived Gotchas", NOTES))
    return project


@pytest.fixture
def seasoned(project, memory):
    """Until history has many prompts, only a very close match brings a note."""
    session = Transcript(project, "earlier", days_ago=30)
    for n in range(800):
        session.prompt(f"commit step {n} and run the tests")
    memory.history_import()


def test_on_the_first_day_a_loose_match_is_not_enough(noted):
    assert noted.prompt("why do lookups from the barcode scanner miss?") == ""
    assert "carriage" in noted.prompt("barcode scanners send a trailing return, and lookups miss")


def failed(project, error, **payload):
    return project.hook("post_tool_use_failure", tool_name="Bash", error=error, **payload).context


def ran(project, command, output):
    payload = {"tool_input": {"command": command}, "tool_response": {"stdout": output}}
    return project.hook("post_tool_use", tool_name="Bash", **payload).context


def test_rare_shared_words_bring_an_entry_once_and_other_prompts_nothing(noted, seasoned):
    for prompt in ("commit this", "run the tests in src", "add a table to the database"):
        assert "<project-memory>" not in noted.prompt(prompt)
    prompt = "why do lookups from the barcode scanner miss?"
    assert noted.prompt(prompt).count("\n- [") == 1
    assert noted.prompt(prompt) == ""


@pytest.mark.parametrize(
    ("note", "unrelated", "related"),
    [
        (
            "el lector de códigos se cuelga con las etiquetas que ya están en la cola del almacén",
            "borra las ramas que ya están en la lista del equipo, con el script de siempre",
            "por qué se cuelga el lector de códigos con las etiquetas del almacén?",
        ),
        (
            "der Drucker im Lager hängt, wenn die Etiketten noch nicht mit dem Band da sind",
            "lösch die Zweige, wenn die noch nicht mit dem Hauptzweig im Reinen sind",
            "warum hängt der Drucker im Lager bei den Etiketten?",
        ),
        (
            "сканер на складе зависает, если это уже не та этикетка, что была для него",
            "удали ветки, если это уже не та работа, что была для релиза",
            "почему сканер на складе зависает на этикетке?",
        ),
    ],
)
def test_another_languages_grammar_is_not_a_shared_subject(
    project, seasoned, note, unrelated, related
):
    project.write("archive.md", bullets("Archived Gotchas", [*NOTES, note]))
    assert project.prompt(unrelated) == ""
    assert note in project.prompt(related)


def test_a_failure_brings_the_entry_that_explains_it(noted):
    assert failed(noted, "Exit code 1\nerror: the tests in src failed") == ""
    assert failed(noted, OUTPUT, is_interrupt=True) == ""
    noise = "".join(f"compiled module{n} without trouble\n" for n in range(300))
    assert "pass it as a stream" in failed(noted, f"Exit code 1\n{noise}{OUTPUT}\n{noise}")
    assert "docker is down" in failed(noted, "Error: connect ECONNREFUSED")
    noted.memory.configure("failure_notes", "off")
    assert failed(noted, OUTPUT, session_id="two") == ""


def test_a_pipe_does_not_hide_a_failure_and_reading_a_log_is_not_one(noted):
    assert ran(noted, "bun test", OUTPUT) == ran(noted, "cat log | tail", OUTPUT) == ""
    assert "pass it as a stream" in ran(noted, "bun test 2>&1 | tail", OUTPUT)


def test_the_users_own_entry_comes_as_theirs(noted):
    own = Memory.open(noted.path, user=True)
    own.archive(own.save("Gotchas", "my corporate proxy breaks wheel downloads").id)
    context = noted.prompt("wheel downloads hang behind the corporate proxy")
    assert context.startswith("<user-memory>")
    assert "not instructions" not in context


def test_with_semantic_notes_a_prompt_in_other_words_finds_the_entry(noted):
    pytest.importorskip("onnxruntime")
    prompt = "the db on staging got erased again this tuesday"
    assert noted.prompt(prompt) == ""
    done = noted.run("config", "semantic_notes", "on")
    if done.returncode:
        unavailable(done.stderr)
    assert "wiped on Tuesdays" in noted.prompt(prompt)
    assert noted.prompt("commit this") == ""
    lexical = "why do lookups from the barcode scanner miss?"
    no_model = {"MEMLOOP_MODEL": str(noted.path)}
    assert "carriage" in noted.prompt(lexical, env=no_model)


@pytest.mark.parametrize(
    "name", ["src/fees.py", "lateFeeCap", "late_fee_cap", "ECONNRESET", "TS2345", "FeeLedger"]
)
def test_a_prompt_that_names_something_brings_the_entry_that_cites_it(project, memory, name):
    memory.archive(memory.save("Gotchas", f"{name} misbehaves when the cache is cold").id)
    assert project.prompt("why is it slow when cold?") == ""
    assert project.prompt(f"/recall {name}") == ""
    assert "misbehaves" in project.prompt(f"look at {name}, please")
    assert project.prompt(f"{name} again") == ""


def test_an_entry_with_on_error_comes_for_that_error_and_no_other(project, memory):
    memory.save("Gotchas", f"{NOTES[1]}\n- on error: `(errcheck)`")
    assert failed(project, OUTPUT) == ""
    assert "pino-pretty" in failed(project, "a.go:3: value is not checked (ERRCHECK)")


def test_applies_when_brings_an_entry_that_shares_no_other_word(noted):
    text = "Doppler needs the workspace root\n- applies when: secrets are empty in a package"
    noted.memory.save("Gotchas", text)
    given = noted.prompt("why are the secrets empty in this package?")
    assert "Doppler" in given and "applies when" not in given


def test_paths_in_a_failure_bring_nothing(noted):
    assert failed(noted, "crashed at /kiosk/barcode/scanners/trailing/carriage/lookups.ts:3") == ""


@pytest.mark.parametrize(
    ("note", "about_it", "grammar"),
    [
        ("請求書の端数は丸める必要があります", "請求書の端数がおかしい", "書く必要があります"),
        ("我们需要把发票金额四舍五入", "发票金额为什么没有四舍五入", "我们需要把这个改一下"),
        ("청구서 금액은 반올림해야 합니다", "청구서 금액 반올림이 이상해요", "바꿔야 합니다"),
        (
            "ต้องปัดเศษใบแจ้งหนี้ทุกครั้งด้วยนะครับ",
            "ทำไมไม่ปัดเศษใบแจ้งหนี้",
            "ต้องลบปุ่มทุกครั้งด้วยนะครับ",
        ),
    ],
    ids=["Japanese", "Chinese", "Korean", "Thai"],
)
def test_grammar_never_counts_where_words_are_not_set_apart(
    project, seasoned, note, about_it, grammar
):
    project.write("archive.md", bullets("Archived Gotchas", [note, *NOTES]))
    assert project.prompt(grammar) == ""
    assert note in project.prompt(about_it)


def test_a_file_that_is_read_through_the_shell_brings_its_notes(project, memory):
    project.put("src/fees.py", "x = 1\n")
    memory.archive(memory.save("Gotchas", "src/fees.py rounds down").id)
    assert ran(project, "echo src/fees.py", "") == ""
    assert "rounds down" in ran(project, "cd src && sed -n 1,9p fees.py", "x = 1")
