from transcripts import Transcript, home_holds, said


def test_purge_leaves_no_copy_anywhere(project, memory):
    entry = memory.save("Gotchas", "Never mention zanzibar.")
    project.prompt("Never mention zanzibar.")
    later = memory.save("Gotchas", "something else", supersedes=entry.id)
    project.cli("view", "--no-open")
    assert "git history still has it" in project.cli("purge", entry.id)
    assert memory.show(later.id).supersedes == []
    assert project.holds("zanzibar") == []
    assert "nothing left to undo" in project.refused("undo")


def test_its_words_leave_history_and_do_not_come_back_by_an_import(project, memory):
    text = "the Zanzibar contract is worth ninety thousand a year"
    for id in ("recorded", "not-yet"):
        session = Transcript(project, id).prompt(f"Note that {text}. Then fix the till")
        session.reply("The till is fixed.")
        if id == "recorded":
            session.stop()
    memory.history("Zanzibar")
    memory.purge(memory.save("Gotchas", text).id)
    memory.history_import()
    assert home_holds("anzibar") == []
    assert "fix the till" in said(memory, "not-yet")[0][1]


def test_its_words_leave_the_name_of_a_pending_file(project, memory):
    memory.configure("branch_files", "on")
    first, second = memory.save_batch("## Gotchas\n- zanzibar pays late\n- the till sticks\n")
    memory.purge(first.id)
    assert not list(project.folder.rglob("*zanzibar*"))
    assert memory.show(second.id).status == "live"
