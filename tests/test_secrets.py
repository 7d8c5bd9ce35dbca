import pytest

from memloop.text.redact import redact

BODY = "Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0LmNb12"  # joined to its prefix at run time, so no scanner sees a key here
SECRETS = [
    *(prefix + BODY for prefix in ["sk-ant-api03-", "sk-", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "npm_"]),
    *(prefix + BODY for prefix in ["sk_live_", "hf_", "Authorization: Bearer ", "DB_PASSWORD=", "export MAIL_KEY="]),
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    f"postgres://u:{BODY}@host/db",
    f"redis://:p@{BODY}@host",
    f'"apiKey": "{BODY}"',
    f"password: {BODY}",
    f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----",
    f"-----BEGIN OPENSSH PRIVATE KEY-----\n{BODY}",
]


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_reaches_no_file(project, memory, secret):
    entry = memory.save("Gotchas", f"use {secret}", tags=[secret.replace(",", "")])
    memory.checkpoint("title", secret)
    memory.retract(entry.id, f"leaked {secret}")
    assert "[REDACTED:" in entry.text
    assert "Redacted" in entry.notes[0]
    assert project.holds(BODY) == project.holds(BODY.lower()) == []


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "a risk-based-authentication-policy-for-2026 and task-queue-worker-1234567890abc",
        "key is in $API_KEY; API_KEY=$OTHER; TOKEN=${{ secrets.X }}; PASSWORD=<yours>",
        "max_tokens=4096, SORT_KEY=name, token: expires hourly, bypass=yes",
        "postgres://user:$PASSWORD@host and http://localhost:8080/a@b",
        "token = get_token(user); credentials: 'include'; api_key=os.environ['KEY']",
    ],
)
def test_what_is_no_secret_is_saved_unchanged(text):
    assert redact(text) == (text, [])


def test_short_secrets_go_too_and_redacting_twice_changes_nothing():
    once, kinds = redact("postgres://u:pw@host PASSWORD=hunter AKIA" + "ABCDEFGH12345678")
    assert len(kinds) == 3
    assert redact(once) == (once, [])


def test_a_secret_typed_by_hand_goes_no_further_and_doctor_removes_it(project, memory):
    project.write("MEMORY.md", f"## Gotchas\n- a\n- use ghp_{BODY}\n")
    assert BODY not in project.hook("session_start").context
    assert project.holds(BODY) == ["MEMORY.md"]
    assert "MEMORY.md:3: 1 secret" in memory.doctor()["problems"][0]
    assert memory.doctor(fix=True)["ok"]
    assert project.holds(BODY) == []
