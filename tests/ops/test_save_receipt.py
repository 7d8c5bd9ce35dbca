from helpers import ids


def test_each_wording_of_one_rule_shows_the_others(memory):
    first = memory.save("Gotchas", "Run the database migrations before deploying")
    memory.save("Gotchas", "The kiosk printer jams on thick paper")
    for text in [
        "Always migrate the database before a deploy",
        "Deploying needs migrations to run first",
    ]:
        similar = memory.save("Gotchas", text).similar
        assert first.id in ids(similar)
        assert not any("kiosk" in other.text for other in similar)


def test_a_save_past_max_items_succeeds_and_says_so(memory):
    notes = [memory.save("Active Goals", f"goal {name}").notes for name in "abcdef"]
    assert notes[4] == []
    assert "over its max_items of 5" in notes[5][0]
