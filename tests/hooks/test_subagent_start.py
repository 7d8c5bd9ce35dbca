def test_a_subagent_gets_pinned_text_gotchas_and_decisions(project, memory):
    memory.save_batch("## Gotchas\n- trap\n## Decisions\n- choice\n## Completed\n- finished\n")
    project.write("PINNED.md", "pinned rule")
    context = project.hook("subagent_start").context
    assert [word in context for word in ("pinned rule", "trap", "choice", "finished")] == [
        True,
        True,
        True,
        False,
    ]
