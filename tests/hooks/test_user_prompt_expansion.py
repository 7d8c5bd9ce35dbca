def test_recall_is_answered_from_the_hook_with_its_arguments_as_data(project, memory):
    memory.save("Gotchas", "it's a; b")
    asked = {"command_args": "it's a; b $(touch pwned)"}
    assert (
        "it's a; b"
        in project.hook("user_prompt_expansion", command_name="memloop:recall", **asked).context
    )
    assert project.hook("user_prompt_expansion", command_name="other:recall", **asked).data == {}
    assert not (project.path / "pwned").exists()
