import pytest
from transcripts import Transcript, home_holds, said


@pytest.mark.parametrize("how", ["variable", "setting"])
def test_a_turn_with_the_hooks_off_is_never_recorded(project, memory, how):
    session = Transcript(project, "one", days_ago=1)
    session.work("printer").stop()

    env = {"MEMLOOP": "off"} if how == "variable" else {}
    memory.configure("hooks", "on" if env else "off")
    session.hook("user_prompt_submit", env=env, prompt="Draft the Zebrawood notice")
    session.prompt("Draft the Zebrawood notice").reply("Zebrawood is told.").stop(env=env)
    memory.configure("hooks", "on")

    session.work("scanner").stop()
    session.fork("two")
    memory.history_import()
    assert home_holds("Zebrawood") == []
    assert len(said(memory, "one")) == 4
