"""Run one command of a real agent host against a scripted model, inside a network namespace.

It reads {"command", "cwd", "env", "steps"} as JSON, and prints the host's output and requests.
`{url}` in the command or the environment stands for the model's address on loopback.
"""

import fcntl
import json
import os
import pty
import select
import signal
import socket
import struct
import subprocess
import sys
import termios
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

SET_INTERFACE_FLAGS, UP = 0x8914, 0x1


def stream(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def anthropic_block(step):
    if isinstance(step, str):
        return {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    opening = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": step["tool"], "input": {}}
    return opening, {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}


def anthropic(step):
    """A step is a text, a tool call, or a list of calls that are sent together."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid4().hex}", "role": "assistant", "model": "scripted", "content": []}
    events = [("message_start", {"message": {**message, "usage": usage}})]
    for index, each in enumerate(step if isinstance(step, list) else [step]):
        opening, piece = anthropic_block(each)
        events += [
            ("content_block_start", {"index": index, "content_block": opening}),
            ("content_block_delta", {"index": index, "delta": piece}),
            ("content_block_stop", {"index": index}),
        ]
    ending = {"stop_reason": "end_turn" if isinstance(step, str) else "tool_use"}
    events += [("message_delta", {"delta": ending, "usage": usage}), ("message_stop", {})]
    return stream({"type": name, **fields} for name, fields in events)


def openai(step):
    item = step  # a tool call is given as the API's own item
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "role": "assistant", "content": content}
    return stream(
        [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "r"}},
        ]
    )


def gemini(step, tokens=1):
    part = {"text": step}
    if not isinstance(step, str):
        part = {"functionCall": {"name": step["tool"], "args": step["input"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    reply = {"candidates": [candidate], "usageMetadata": {"promptTokenCount": tokens}}
    return f"data: {json.dumps(reply)}\n\n"


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count" in self.path.lower():
            return self.answer("application/json", '{"input_tokens": 1, "totalTokens": 1}')
        is_main = (
            bool(body.get("tools")) or "responses" in self.path
        )  # not a side request, such as for a title
        requests.extend([body] * is_main)
        step = job["steps"].pop(0) if is_main and job["steps"] else "ok"
        if ":generateContent" in self.path:  # Gemini's request for a summary, which is not streamed
            summary = gemini("<state_snapshot>a summary</state_snapshot>")
            return self.answer("application/json", summary.removeprefix("data: "))
        if "/messages" in self.path:
            return self.answer("text/event-stream", anthropic(step))
        if "responses" in self.path:
            return self.answer("text/event-stream", openai(step))
        # Gemini keeps a summary only if that is smaller than the prompt's reported size.
        return self.answer("text/event-stream", gemini(step, len(json.dumps(body)) // 4))

    def answer(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def at_a_terminal(lines):
    """Type each line once the screen has come to rest."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, 120, 0, 0))
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    env = {**job["env"], "TERM": "xterm-256color"}
    host = subprocess.Popen(
        job["command"], cwd=job["cwd"], env=env, start_new_session=True, **streams
    )
    screen = bytearray()

    def wait(until, quiet):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            if select.select([ours], [], [], quiet)[0]:
                screen.extend(os.read(ours, 2**16))
            elif until():
                return

    wait(lambda: b"Type your message" in screen, 3)
    for line in lines:
        wanted = len(requests) + (not line.startswith("/"))
        os.write(ours, line.encode())
        wait(lambda: True, 0.7)
        os.write(ours, b"\r")
        wait(lambda wanted=wanted: len(requests) >= wanted, 2.5)
    os.killpg(host.pid, signal.SIGKILL)
    return subprocess.CompletedProcess([], 0, screen.decode("utf-8", "replace"), "")


def as_a_front_end(prompt, answers):
    """Send a prompt over Claude Code's JSON protocol, and answer the model's questions."""
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    host = subprocess.Popen(job["command"], cwd=job["cwd"], env=job["env"], text=True, **pipes)
    timer = threading.Timer(120, host.kill)
    timer.start()

    def send(**message):
        print(json.dumps(message), file=host.stdin, flush=True)

    send(type="user", message={"role": "user", "content": prompt})
    lines = []
    try:
        for message in map(json.loads, host.stdout):
            lines.append(json.dumps(message))
            if message["type"] == "result":
                break
            if message["type"] == "control_request":
                asked = message["request"]
                assert asked["tool_name"] == "AskUserQuestion", f"it asked permission: {asked}"
                given = {
                    "behavior": "allow",
                    "updatedInput": {**asked["input"], "answers": answers},
                }
                reply = {"subtype": "success", "request_id": message["request_id"]}
                send(type="control_response", response={**reply, "response": given})
    finally:
        host.stdin.close()
        code = host.wait()
        timer.cancel()
    return subprocess.CompletedProcess([], code, "\n".join(lines), "")


job, requests = json.load(sys.stdin), []
assert "lo" in dict(socket.if_nameindex()).values()
assert len(open("/proc/net/route").readlines()) <= 1, "this is not a namespace with only loopback"  # noqa: SIM115
fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP))
server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=server.serve_forever, daemon=True).start()
job = json.loads(json.dumps(job).replace("{url}", f"http://127.0.0.1:{server.server_port}"))
if job["typed"]:
    done = at_a_terminal(job["typed"])
elif job["talk"]:
    done = as_a_front_end(**job["talk"])
else:
    options = {"input": "", "capture_output": True, "text": True, "timeout": 120}
    done = subprocess.run(job["command"], cwd=job["cwd"], env=job["env"], **options)
print(
    json.dumps(
        {
            "code": done.returncode,
            "stdout": done.stdout,
            "stderr": done.stderr,
            "requests": requests,
        }
    )
)
