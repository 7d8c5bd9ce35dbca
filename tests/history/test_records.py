import os
import shutil
from pathlib import Path

from transcripts import Transcript, found, home_holds, said

ID = "5905150d-90d3-4b6f-8e21-c4f5a6b7d801"


def record():
    (path,) = Path(os.environ["MEMLOOP_HOME"]).glob(f"history/*/*{ID}.md")
    return path


def test_a_sync_does_not_bring_a_forgotten_session_back(project, memory):
    Transcript(project, ID).work("Saltmarsh till").stop()
    path, text = record(), record().read_bytes()
    memory.history_forget(ID)
    path.write_bytes(text)
    assert found(memory) == []
    assert home_holds("Saltmarsh") == []


def test_forgetting_all_takes_a_sync_tools_copies_too(project, memory):
    Transcript(project, ID).work("Saltmarsh till").stop()
    shutil.move(record(), record().with_stem(f"{record().stem} (laptop's conflicted copy)"))
    memory.history_forget(all=True)
    assert home_holds("Saltmarsh") == []


def test_private_words_are_not_kept_when_a_later_reply_repeats_them(project, memory):
    session = Transcript(project, ID)
    session.prompt("Fix the till. <private>Zebrawood leaves in March</private>").reply("On it.")
    session.stop().prompt("Anything else?").reply("Only that Zebrawood leaves in March.").stop()
    assert home_holds("Zebrawood") == []
    assert said(memory, ID)[0] == ("prompt", "Fix the till.")


def test_random_values_are_redacted_and_hashes_are_kept(project, memory):
    secrets = ["Hb4kT9xQz27", "u8Zr2LqW0mXv7KpT3nYc9BdF1sHg5JaE"]
    commit = "df6a7119c0de4a1b8e21c4f5a6b7d8019c0de4a1"
    pasted = f"NEO4J_AUTH=neo4j/{secrets[0]}\n  role: {secrets[1]}\nas of {commit} in {ID}"
    Transcript(project, "one").prompt(f"no, use these\n{pasted}").reply("Done.").stop()
    text = said(memory, "one")[0][1]
    assert [value in text for value in (*secrets, commit, ID)] == [False, False, True, True]


def test_a_search_shows_where_a_session_came_back_to_its_answer(project, memory):
    session = Transcript(project, ID).prompt("Which queue should the invoice export use?")
    session.reply("The invoice export should use the Redis queue.")
    session.prompt("Ops will not run that").reply("Then the export uses a Postgres table.").stop()
    assert "Postgres table" in project.cli("recall", "invoice export queue")


def test_a_private_name_is_not_kept_when_a_reply_has_it_alone(project, memory):
    session = Transcript(project, "a").prompt(
        "Bill <private>Jane Kowalczyk, flat 1402</private> now"
    )
    session.reply("I sent the invoice to Kowalczyk at 1402.").stop()
    kept = str(memory.history_show("a"))
    assert "I sent the invoice to" in kept and "Kowalczyk" not in kept and "1402." not in kept
