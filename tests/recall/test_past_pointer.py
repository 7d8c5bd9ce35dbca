import pytest
from helpers import eventually
from transcripts import Transcript

PROMPT = (
    "The retrier crosses the upstream rate limit window; restore its attempt budget and backoff"
)
TOPICS = "till printer scanner drawer receipt kiosk ledger coupon barcode refund".split()


def decide(project, id, days_ago, decision):
    session = Transcript(project, id, days_ago=days_ago)
    session.prompt("How many attempts may the retrier make in the upstream's rate limit window?")
    return session.reply(f"The retrier's attempt budget, with backoff, is {decision}.")


@pytest.fixture
def decided(project, memory):
    memory.init()
    decide(project, "decided", 9, "SEVEN")
    for topic in TOPICS:
        for part in ("screen", "cable"):
            Transcript(project, topic + part, days_ago=2).work(f"{topic} {part}").work(part)
    memory.history_import()
    return project


def test_a_matching_session_is_named_once_and_none_of_it_is_given(decided):
    context = decided.prompt(PROMPT)
    assert "“How many attempts may" in context
    assert "`memloop history show decided`" in context
    assert "SEVEN" not in context
    assert decided.prompt(PROMPT) == ""


def test_a_later_session_that_amends_it_is_named_first(decided, memory):
    decide(decided, "amended", 5, "FIVE")
    memory.history_import()
    context = decided.prompt(PROMPT)
    assert context.index("show amended") < context.index("show decided")


@pytest.mark.parametrize(
    "prompt",
    ["fix the retrier", "Please translate the returns form into Welsh and check its layout"],
)
def test_a_short_or_unrelated_prompt_gets_none(decided, prompt):
    assert decided.prompt(prompt) == ""


def test_the_current_session_and_the_one_handed_on_are_not_named(decided, memory):
    assert decided.prompt(PROMPT, session_id="decided") == ""
    decide(decided, "latest", 0, "FIVE")
    memory.history_import()
    decided.hook("session_start")
    assert "show latest" not in decided.prompt(PROMPT)


def test_it_is_silent_while_history_is_off(decided, memory):
    memory.configure("history", "off")
    assert decided.prompt(PROMPT) == ""


def test_a_start_brings_the_index_up_to_date_in_the_background(project):
    decide(project, "decided", 20, "SEVEN").stop()
    assert "show decided" not in project.prompt(PROMPT)
    project.hook("session_start")
    assert "show decided" in eventually(lambda: project.prompt(PROMPT))


def test_an_amendment_is_found_by_the_words_of_the_session_that_it_amends(decided, memory):
    settled = "Settled: pump_relay in garden/valve.py stays under the Aldermoor quota."
    Transcript(decided, "decided", days_ago=9).reply(settled)
    later = Transcript(decided, "amended", days_ago=5).prompt("Aldermoor has cut our quota")
    later.reply("Settled: pump_relay in garden/valve.py now tries once.")
    memory.history_import()
    assert "show amended" in decided.prompt(PROMPT)
