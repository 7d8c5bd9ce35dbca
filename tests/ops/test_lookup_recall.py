import os
import random
import subprocess
import sys
import unicodedata

import pytest
from helpers import ids, texts, unavailable

ENTRIES = [
    "a local-first design",
    "see src/auth.ts for it",
    "don't retry",
    "built in C++",
    "mail a@example.com",
    "NOT NULL column",
    "push with --force",
    "今天讨论了部署方案",
    "重跑gen-itgc后",
    "내일 배포를 한다",
    "Штормовые предупреждения",
    unicodedata.normalize("NFD", "the café"),
    "double bookings",
    "reminderSender is global",
    "Đội ngũ",
    "डेटाबेस धीमा है",
    "plain C only",
]


@pytest.fixture
def filled(memory):
    memory.save_batch("## Gotchas\n" + "".join(f"- {text}\n" for text in ENTRIES))
    return memory


def test_each_query_finds_its_entry_first(filled):
    queries = [
        "local-first",
        "auth.ts",
        "don't",
        "C++",
        "a@example.com",
        "NOT",
        "--force",
        "部署",
        "itgc",
        "배포",
        "штормовые",
        "café",
        "booking",
        "reminder sender",
        "doi",
        "डेटाबेस",
    ]
    assert [filled.recall(query)[0].text for query in queries] == ENTRIES[:-1]
    for query, at in [
        ("署", 7),
        ("штормовое", 10),
        ("cafe", 11),
        ("reminder_sender", 13),
        ("emindersen", 13),
    ]:
        assert texts(filled.recall(query)) == [ENTRIES[at]]


def test_no_query_is_an_error(filled, project):
    chance = random.Random(3)
    pieces = [
        '"',
        "'",
        "*",
        "(",
        ")",
        "NEAR",
        "AND",
        ":",
        "^",
        "-",
        " ",
        "\0",
        "\udcff",
        "%",
        "\\",
        "head:",
        "é",
        "😀",
        "\u0301",
    ]
    for _ in range(300):
        query = "".join(chance.choices(pieces, k=4))
        assert set(texts(filled.recall(query, substring=chance.random() < 0.3))) <= set(ENTRIES)
    assert [entry["text"] for entry in project.json("recall", "--force")] == ["push with --force"]
    assert "No match for '\"' among the saved" in project.cli("recall", '"')


def test_a_quoted_phrase_comes_first_and_an_id_finds_its_entry(project, memory):
    phrase, apart = (
        memory.save("Gotchas", "late fees are capped"),
        memory.save("Gotchas", "fees are never late"),
    )
    assert ids(memory.recall('never "late fees"')) == [phrase.id, apart.id]
    first, rest = project.cli("recall", 'never "late fees"').split(apart.id + "  ")
    assert "without the exact phrase" in rest and "without" not in first
    assert ids(memory.recall('git says "fatal: capped"')) == [phrase.id]
    assert ids(memory.recall(apart.id[:6])) == [apart.id]


def test_all_gives_the_newest_and_counts_the_rest(project, memory):
    saved = memory.save_batch("## Gotchas\n" + "".join(f"- Needles {n} here\n" for n in range(15)))
    memory.archive(ids(saved[:7]))
    assert ids(memory.recall("EEDL her", substring=True)) == ids(saved)[:4:-1]
    assert "5 more" in project.cli("recall", "--all", "eedl")


def test_both_layers_are_searched_and_the_retired_come_last(project, memory):
    wrong = memory.save("Gotchas", "quota quota quota")
    memory.retract(wrong.id, "mistaken")
    memory.archive(memory.save("Gotchas", "the old quota, among many other words").id)
    memory.checkpoint("quota work")
    project.write("topic.md", "A quota note.\n")
    assert [entry.status for entry in memory.recall("quota")][3:] == ["retracted"]
    assert ids(memory.recall("mistaken")) == [wrong.id]


def test_output_stays_in_its_budget_and_shows_the_matching_part(project, memory):
    memory.save_batch(
        "## Gotchas\n"
        + "".join(f"- {n} {'filler ' * 99} zebra {'filler ' * 99}\n" for n in range(200))
    )
    output = project.cli("recall", "zebras", "--limit", "150")
    assert len(output) < 6200
    assert output.count("zebra") + int(output.splitlines()[-1].split()[0]) == 200


def test_semantic_recall_finds_other_words_and_embeds_only_what_changed(filled):
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    from memloop import MemloopError

    car, embedded = filled.save("Gotchas", "the automobile will not start in winter"), []

    def search():
        return filled.recall(
            "car engine trouble",
            semantic=True,
            progress=lambda _, done, total: embedded.append(total),
        )

    try:
        assert search()[0].id == car.id
    except MemloopError as error:
        unavailable(str(error))
    filled.save("Gotchas", "one more")
    search()
    assert embedded == [len(ENTRIES) + 1, 1]
    assert filled.recall("car engine trouble") == []


def test_semantic_search_reads_past_128_tokens(tmp_path):
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    from memloop.search.embedding import similarities

    endings = ["the " * 150 + ending * 20 for ending in ("automobile ", "banana ")]
    near, far = similarities(str(tmp_path / "vectors"), "car", endings, None)
    assert near > far + 0.03


def test_the_semantic_libraries_are_imported_with_their_telemetry_off():
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    watcher = """if True:
        import os, sys
        def watch(event, details):
            if event == "import" and details[0] == "onnxruntime":
                print(os.environ["ORT_DISABLE_TELEMETRY"], os.environ["HF_HUB_DISABLE_TELEMETRY"])
        sys.addaudithook(watch)
        import memloop.search.embedding
    """
    env = {**os.environ, "ORT_DISABLE_TELEMETRY": "0", "HF_HUB_DISABLE_TELEMETRY": "0"}
    done = subprocess.run([sys.executable, "-c", watcher], env=env, capture_output=True, text=True)
    assert done.stdout.split() == ["1", "1"]
