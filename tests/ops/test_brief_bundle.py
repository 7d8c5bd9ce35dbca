def test_a_bundle_is_filtered_and_has_the_latest_checkpoints(memory):
    memory.save("Decisions", "cents", tags=["fees"])
    memory.save("Decisions", "unrelated")
    memory.checkpoint("fees half done", tags=["fees"])
    bundle = memory.bundle(tags=["fees"], personal=True)
    assert "cents" in bundle
    assert "half done" in bundle
    assert "unrelated" not in bundle


def test_what_is_passed_on_has_nothing_personal_unless_asked(project, memory):
    memory.save("Decisions", "everyone's")
    memory.save("Decisions", "quince", personal=True)
    memory.save("Current State", "medlar")
    project.cli("save", "Conventions", "damson", "--user")

    def passed_on(*flags):
        project.cli("view", "--output", "page.html", "--no-open", *flags)
        return project.cli("bundle", *flags), (project.path / "page.html").read_text("utf-8")

    for flags in [(), ("--personal",)]:
        for text in passed_on(*flags):
            assert "everyone" in text
            assert {word in text for word in ("quince", "medlar", "damson")} == {bool(flags)}
