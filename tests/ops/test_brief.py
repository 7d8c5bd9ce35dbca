def test_expiry_and_confidence_affect_status_and_the_brief(project, memory):
    expired = memory.save("Gotchas", "freeze for the fair", expires="2020-01-01")
    memory.save("Gotchas", "pinned certificate", expires="30d")
    memory.save("Gotchas", "maybe a warm pool", confidence="low")
    brief = memory.brief()
    assert expired.status == "expired"
    assert "freeze" not in brief
    assert "(until " in brief
    assert "(low confidence) maybe" in brief
    why = {
        row["id"]: (row["included"], row["why"])
        for row in project.json("brief", "--explain")["entries"]
    }
    assert why[expired.id] == (False, "expired after 2020-01-01")
