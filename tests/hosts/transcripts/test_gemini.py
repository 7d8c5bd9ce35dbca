import json
from hashlib import sha256

from transcripts import said

from memloop.text import dates

HOME = "../gemini_cli_home/.gemini"


def message(id, type, content):
    return {"id": id, "type": type, "content": content, "timestamp": dates.now()}


def test_a_repeated_id_replaces_and_a_rewind_discards(project, memory):
    project.put(f"{HOME}/projects.json", json.dumps({"projects": {str(project.path): "slug"}}))
    records = [
        {"sessionId": "g"},
        message("1", "user", [{"text": "<hook_context>NO</hook_context>\n\nwhy?"}]),
        message("2", "gemini", "Bec"),
        message("2", "gemini", "Because."),
        message("3", "info", "NO"),
        message("4", "user", "a mistake"),
    ]
    for more in ([], [{"$rewindTo": "4"}, message("5", "user", "thanks")]):
        lines = "".join(json.dumps(record) + "\n" for record in records + more)
        project.put(f"{HOME}/tmp/slug/chats/session-g.jsonl", lines)
        memory.history_import()
    assert said(memory, "g") == [("prompt", "why?"), ("reply", "Because."), ("prompt", "thanks")]


def test_the_older_single_document(project, memory):
    digest = sha256(str(project.path).encode()).hexdigest()
    chat = {"sessionId": "g", "projectHash": digest, "messages": [message("1", "user", "why?")]}
    project.put(f"{HOME}/tmp/{digest}/chats/session-g.json", json.dumps(chat, indent=2))
    memory.history_import()
    assert said(memory, "g") == [("prompt", "why?")]
