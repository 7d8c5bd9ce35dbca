import pytest

from memloop.conflicts import contradiction


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Use Redis for sessions", "Do not use Redis for sessions"),
        ("API port is 8080", "API port is 9090"),
        ("Caching is enabled in staging", "Caching is disabled in staging"),
        ("chose tabs over spaces | reason: a", "chose spaces over tabs | reason: b"),
        ("Use Redis for sessions", "Use Memcached for sessions"),
        ("Drop logs after 7 days", "Drop logs after 30 days"),
        ("always use pnpm", "use npm"),
        ("会话使用 Redis 存储", "会话不使用 Redis 存储"),
        ("Используем Redis для сессий", "Не используем Redis для сессий"),
        ("Der Port ist 8080", "Der Port ist 9090"),
        ("Wir verwenden Redis für Sitzungen", "Wir verwenden Memcached für Sitzungen"),
        ("Логи лежат в /var/log/app", "Логи лежат в /srv/logs"),
    ],
)
def test_a_contradiction_marks_both_sides(memory, first, second):
    one, other = memory.save("Decisions", first), memory.save("Decisions", second)
    assert (memory.show(one.id).status, other.status) == ("contested", "contested")
    assert "contested" in other.notes[0]
    assert f"(contested by {one.id})" in memory.brief()
    assert f"(contested by {other.id})" in memory.brief()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("We decided to use PostgreSQL for storage", "We decided to use Tailwind for styling"),
        ("API port is 8080", "Metrics port is 9090"),
        ("Use Redis for sessions", "Do not use Redis for queues"),
        ("The timeout is 60 seconds", "The timeout is 1 minute"),
        ("Worker 1 handles mail", "Worker 2 handles mail"),
        ("Scanner done. Next: Try the cordless one", "Loans done. Next: Write the migration"),
        ("[mail] The timeout is 30 seconds", "[search] The timeout is 5 seconds"),
        ("API port is 80 <!-- scope:web -->", "API port is 90 <!-- scope:ops -->"),
        ("API port is 80", "other\n## Completed\n- API port is 90"),
        ("Lint runs before tests", "Tests run after lint"),
        ("Support Linux and macOS", "Support macOS and Linux"),
    ],
)
def test_a_look_alike_is_no_conflict(memory, first, second):
    memory.save_batch(f"## Gotchas\n- {first}\n- {second}\n")
    assert memory.conflicts() == []


def test_many_alike_sentences_are_not_all_compared(memory, monkeypatch):
    judge, calls = contradiction._judge, []
    monkeypatch.setattr(contradiction, "_judge", lambda *pair: calls.append(pair) or judge(*pair))
    memory.save_batch(
        "## Gotchas\n"
        + "".join(f"- We decided to use Tool{n} for purpose{n}\n" for n in range(500))
    )
    assert memory.conflicts() == []
    assert len(calls) < 500
