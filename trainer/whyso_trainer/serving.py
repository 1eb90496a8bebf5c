"""Serves a base model, with and without an adapter, by OpenAI's chat API on a free port of this machine.
Whyso grades trials through it where the narrator's own server can't take an adapter."""

import json
from contextlib import nullcontext
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any, NoReturn

import torch
from peft import PeftModel
from transformers import set_seed

from . import causal, machine
from .events import Events

UNTUNED = "untuned"
"""The base alone. Under any other name it has the adapter."""


class Narrator:
    def __init__(self, base: str, adapter: str) -> None:
        self.on = machine.best()
        model, self.tokenizer = causal.load(base, [], self.on)
        self.context = causal.context_length(model)
        self.model: Any = PeftModel.from_pretrained(model, adapter).eval()

    def complete(self, request: dict[str, Any]) -> tuple[HTTPStatus, dict[str, Any]]:
        inputs = self.tokenizer.apply_chat_template(
            request["messages"], add_generation_prompt=True, return_dict=True, return_tensors="pt", **causal.TEMPLATE
        ).to(self.on.device)
        asked = inputs["input_ids"].shape[1]
        most, temperature = min(request["max_tokens"], self.context - asked), request.get("temperature", 0)
        if most <= 0:
            return HTTPStatus.BAD_REQUEST, {"error": {"message": f"The context length is {self.context} tokens."}}
        sampling = {"do_sample": True, "temperature": temperature} if temperature else {"do_sample": False}
        set_seed(request.get("seed", 0) % 2**32)
        with torch.no_grad(), self.model.disable_adapter() if request["model"] == UNTUNED else nullcontext():
            tokens = self.model.generate(
                input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"], max_new_tokens=most, **sampling
            )
        reply = tokens[0, asked:]
        message = {"role": "assistant", "content": self.tokenizer.decode(reply, skip_special_tokens=True)}
        return HTTPStatus.OK, {
            "model": request["model"],
            "choices": [{"message": message, "finish_reason": "length" if len(reply) == most else "stop"}],
            "usage": {"prompt_tokens": asked, "completion_tokens": len(reply)},
        }


def serve(base: str, adapter: str, events: Events) -> NoReturn:
    events.progress("Loading the tuned model")
    narrator = Narrator(base, adapter)

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, answer = narrator.complete(request)
            body = json.dumps(answer).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    server = HTTPServer(("127.0.0.1", 0), Chat)
    events.listening(f"http://127.0.0.1:{server.server_port}/v1")
    while True:
        server.handle_request()
