import pytest

from memloop.secrets import places
from memloop.secrets.redact import redact

BODY = "Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0LmNb12"  # with no prefix, so that no scanner sees a key


SECRETS = [
    *(
        prefix + BODY
        for prefix in [
            "sk-ant-api03-",
            "sk-",
            "ghp_",
            "github_pat_",
            "glpat-",
            "xoxb-",
            "AIza",
            "npm_",
        ]
    ),
    *(
        prefix + BODY
        for prefix in [
            "sk_live_",
            "hf_",
            "Authorization: Bearer ",
            "DB_PASSWORD=",
            "export MAIL_KEY=",
        ]
    ),
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    f"postgres://u:{BODY}@host/db",
    f"os.environ['API_TOKEN'] = '{BODY}'",
    f"mysql -u root -p{BODY}",
    f"<password>{BODY}</password>",
    f"ENV DB_PASSWORD {BODY}",
    f"CREATE USER a WITH PASSWORD '{BODY}'",
    f"https://{BODY}@git.example.com/r.git",
    f"I rotated the webhook secret to {BODY}",
    f"redis://:p@{BODY}@host",
    f'"apiKey": "{BODY}"',
    *(
        form.format(BODY)
        for form in [
            "password: {}",
            "X-API-Key:{}",
            "**Password:** {}",
            "password := '{}'",
            ";Pwd={}",
        ]
    ),
    *(
        form.format(BODY)
        for form in [
            "DB_PASSWORD   = `{}`",
            "'password' => '{}'",
            "secret: str = '{}'",
            "--password {}",
        ]
    ),
    *(
        form.format(BODY)
        for form in [
            "?token=$T&password={}",
            "curl -u admin:{} x",
            "s://a@b.c:x/{}@h",
            'API_KEY=\\"{}\\"',
        ]
    ),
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
        'Unexpected token: \'export\', and pin "jsonwebtoken": "^8.5.1"',
        "password: Argon2id; Auth token: OAuth2 bearer; Color token: primary500",
        'export MAIL_API_KEY="your-key-here" PARTITION_KEY=customer_region',
        "the token check was fixed in commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "a risk-based-authentication-policy-for-2026 and task-queue-worker-1234567890abc",
        "key is in $API_KEY; API_KEY=$OTHER; TOKEN=${{ secrets.X }}; PASSWORD=<yours>",
        "max_tokens=4096, SORT_KEY=name, token: expires hourly, bypass=yes",
        "fetch(page_token=cursor, max_token=4096, first_pass=1); def f(token=token): "
        "CACHE_KEY=user_profile_cache",
        "token: ERC-20, secret: k8s-tls-cert, http://localhost:3000?email=a@b.com, "
        "DB_PASSWORD: kept in the vault",
        "- starts with -----BEGIN PRIVATE KEY-----\n- other\n- ends with -----END PRIVATE KEY-----",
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


def test_an_anchor_with_a_secret_like_name_is_no_secret(project, memory):
    project.put("auth.py", "def refresh_token(): pass\n")
    entry = memory.save("Gotchas", "auth.py refresh_token() must retry")
    before = project.snapshot()
    memory.archive(entry.id)
    memory.undo()
    assert (entry.anchors, memory.doctor(fix=True)["fixed"]) == (["auth.py#refresh_token"], [])
    assert project.snapshot() == before


def test_a_hunk_that_begins_inside_a_key_keeps_none_of_it(project, memory):
    code = (
        f"-----BEGIN PRIVATE KEY-----\n{((BODY * 2)[:64] + chr(10)) * 6}{BODY[:20]}\n"
        "-----END PRIVATE KEY-----\n"
    )
    project.put("a.py", code + "x = 1\n")
    project.commit()
    project.put("a.py", code + "x = 2\n")
    assert BODY[:20] not in memory.patch(memory.capture("why")[0].id)


@pytest.mark.parametrize(
    "piece", ["token", "token=", "a" * 17 + "1 ", "://a:", "password is ", "mysql "]
)
def test_a_text_made_of_one_hint_is_still_got_through(piece):
    assert len(redact(piece * (100_000 // len(piece)))[0]) > 1000


SESSION = "5905150d-41c7-4e0b-a3f2-6d8be19c07aa"


@pytest.mark.parametrize(
    "text",
    [
        f"as the user said (session {SESSION[:13]})",
        f"originSessionId: {SESSION}",
        f'{{"session_id": "{SESSION}"}} and --session-id {SESSION}',
        f"the token bug is in `memloop history show {SESSION}`",
        "PGPASSWORD=$pg1 psql; mysql -p$mysqlpw2; curl -u admin:$pw1 x; PASSWORD=$$PG_PASS",
        'sshpass -p "$ssh_pw1" ssh; set PASSWORD=!DB_PASS2!; password: $Env:DB_PASS2',
        "the user must pass `Mode.V1` to it, and make sure to pass: `LOG_LEVEL=2`",
        "pass 9fceb02d0ae598e95dc970b74767f19372d61af8 to git show",
        "password_hash_algo = PBKDF2WithHmacSHA256, passwordEncoder: BCryptEncoder2",
        "Das Passwort muss 12 Zeichen haben. 密码是 $DB_PASSWORD. sqlplus scott/$ORA_PW@db",
    ],
)
def test_ids_variables_and_verbs_are_no_secrets(text):
    assert redact(text) == (text, [])


@pytest.mark.parametrize(
    "form",
    [
        "jdbc:oracle:thin:scott/{}@db.example.com:1521/orcl",
        "sqlplus scott/{}@orcl",
        "Das Passwort für Staging ist {}",
        "Le mot de passe de la base est {}.",
        "Пароль от базы: {}",
        "数据库密码是{}，请勿外传",
        "パスワードは {} です",
        "log in as user bob, pass `{}`",
        "the smtp pass: {}",
    ],
)
def test_a_password_is_found_in_other_forms_and_languages(form):
    assert redact(form.format("Herbst#4q7Lm"))[0].replace(":secret]", ":password]") == form.format(
        "[REDACTED:password]"
    )


@pytest.mark.parametrize("text", [f"Cookie: session={SESSION}", f"SESSION_SECRET={SESSION}"])
def test_a_web_sessions_id_is_still_a_secret(text):
    assert SESSION not in redact(text)[0]


@pytest.mark.parametrize("piece", ["token=", "password=x;", "session_id="])
def test_each_character_is_read_as_a_value_only_a_few_times(monkeypatch, piece):
    lengths = []
    monkeypatch.setattr(places, "_is_secret", lambda *given: lengths.append(len(given[-1])))
    text = piece * 10_000
    redact(text)
    assert len(text) / 2 < sum(lengths) < 5 * len(text)


def test_a_password_that_starts_with_a_dollar_is_no_variable():
    assert redact("DB_PASSWORD=$ummer24")[0] == "DB_PASSWORD=[REDACTED:secret]"
