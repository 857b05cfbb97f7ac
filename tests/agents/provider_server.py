"""A loopback server that plays a script to the real `anthropic` and `openai` clients."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from inspect_ai.model import get_model

from .wire_formats import Reply, anthropic_events, chat_completion, error_body, openai_response

APIS = {
    "messages": ("anthropic/claude-sonnet-4-5", "", {"streaming": True}),
    "responses": ("openai/gpt-5", "/v1", {"responses_api": True}),
    "chat": ("openai/gpt-4o", "/v1", {"responses_api": False}),
}
NOTES = "My notes: the first step is done."


@dataclass
class Failure:
    status: int
    retry_after: float = 0.001


class Provider(ThreadingHTTPServer):
    """The script's last step repeats. A request without tools is one for a summary."""

    def __init__(self, api, script, window=10**9):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.window = list(script), window  # the window is in bytes
        self.answered, self.failed = [], []
        name, prefix, options = APIS[api]
        url = f"http://127.0.0.1:{self.server_port}{prefix}"
        self.model = get_model(name, base_url=url, api_key="key", memoize=False, **options)
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def step(self, request, size):
        if size > self.window:
            return Failure(400)
        if not request.get("tools"):
            return Reply(NOTES)
        return self.script.pop(0) if len(self.script) > 1 else self.script[0]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        request, path = json.loads(body), self.path.partition("?")[0]
        if path not in ("/v1/messages", "/v1/responses", "/v1/chat/completions"):
            return self.send(404, json.dumps(error_body(path, 404)))
        # Inspect's one probe of whether an account may ask for summaries of reasoning.
        is_probe = isinstance(request.get("input"), str)
        step = Reply("Hello.") if is_probe else self.server.step(request, len(body))
        if isinstance(step, Failure):
            self.server.failed.append(step.status)
            wait = {"retry-after": str(step.retry_after)}
            return self.send(step.status, json.dumps(error_body(path, step.status)), wait)
        if not is_probe:
            self.server.answered.append(request)
        if path == "/v1/messages":
            events = (
                f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in anthropic_events(step)
            )
            return self.send(200, "".join(events), {"content-type": "text/event-stream"})
        write = openai_response if path == "/v1/responses" else chat_completion
        return self.send(200, json.dumps(write(step)))

    def send(self, status, text, headers=None):
        self.send_response(status)
        usual = {"content-type": "application/json", "content-length": str(len(text))}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
