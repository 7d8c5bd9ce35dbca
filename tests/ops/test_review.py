from transcripts import Transcript


def test_review_offers_an_error_that_recurs_until_a_gotcha_covers_it(project, memory):
    def offer():
        return project.hook("user_prompt_expansion", command_name="memloop:review").context

    for n, id in enumerate("ab"):
        session = Transcript(project, id).prompt("test it")
        output = f"ran {n}\nerror: Cannot find package 'zod' from '/build/tree{n}/src/a.ts'"
        session.ran("bun test 2>&1 | tail", output)
        for _ in range(2):
            session.ran("make", f"Exit code 1\nerror: missing widget named {id * 5}", failed=True)
        session.reply("A new worktree needs bun install.").stop()
    offered = offer()
    assert "Cannot find package 'zod'" in offered
    assert "In 2 sessions" in offered
    assert "Then: A new worktree needs bun install." in offered
    assert "widget" not in offered
    memory.save("Gotchas", "Cannot find package 'zod' in a new worktree → run bun install")
    assert offer() == ""
