"""What `memloop setup` writes, read by the real Gemini CLI."""

import json

from real_host import RealHost, check_brief_and_skill, install


def test_the_brief_skill_and_server_arrive(prepared, project, tmp_path):
    prepared("gemini")
    settings = {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": "{url}",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }
    gemini = RealHost(
        install("@google/gemini-cli@0.72.0", ".bin/gemini"),
        tmp_path / "home",
        project.path,
        **settings,
    )
    own = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    project.put("../home/.gemini/settings.json", json.dumps(own))
    sent = gemini.run(
        "--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "hello"
    ).sent()
    check_brief_and_skill(sent)
    assert "memloop_recall" in sent
