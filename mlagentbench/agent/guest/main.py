"""Runs an outside agent's adapter in the sandbox, with an episode that is served by the host."""

import asyncio
import dataclasses
import importlib
import inspect
import json
import os
import sys
import traceback
import urllib.error
import urllib.request
from typing import Any, NoReturn

from mlagentbench.agent.episode import Episode, Gateway, Reference
from mlagentbench.records.actions import Action, Bash, Observation, Tool


class EpisodeClient:
    """When the episode is over the process ends, since agents catch every exception and retry."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    def open_gateway(self) -> Gateway:
        return self._gateway

    def step(self, action: Action | str) -> Observation:
        if isinstance(action, str):
            return self._ask("step", {"kind": "text", "text": action})
        return self._ask("step", {"kind": type(action).__name__, **dataclasses.asdict(action)})

    def housekeep(self, action: Bash) -> Observation:
        return self._ask("housekeep", dataclasses.asdict(action))

    def report(self, tool: Tool, result: str) -> Observation:
        return self._ask("report", {**dataclasses.asdict(tool), "result": result})

    def chat(self, *_: object) -> NoReturn:
        raise NotImplementedError("in the sandbox, call the model through episode.gateway")

    def count_tokens(self, *_: object) -> NoReturn:
        raise NotImplementedError("in the sandbox, use a tokenizer of the agent's own")

    def note(self, name: str, value: object) -> None:
        self._ask("note", {"name": name, "value": value})

    def answer(self, *_: object) -> NoReturn:
        raise NotImplementedError("only a one-shot agent answers; write run.sh")

    def _ask(self, name: str, body: dict[str, Any]) -> Observation:
        request = urllib.request.Request(
            f"{self._gateway.url}/episode/{name}",
            json.dumps(body, default=str).encode(),
            {"Authorization": f"Bearer {self._gateway.key}"},
        )
        try:
            with urllib.request.urlopen(request) as response:
                observation = Observation(**json.load(response))
        except urllib.error.HTTPError as error:
            if error.code != 401:
                raise ValueError(json.load(error)["error"]["message"]) from None
            _leave(0)
        if observation.done:
            _leave(0)
        return observation


def _leave(status: int) -> NoReturn:
    """At once, whatever threads the agent has started."""
    sys.stdout.flush()
    os._exit(status)


def main(file: str) -> None:
    with open(file, encoding="utf-8") as stream:
        given = json.load(stream)
    os.remove(file)
    api, fields = EpisodeClient(Gateway(**given["gateway"])), given["episode"]
    fields["reference"] = fields["reference"] and Reference(**fields["reference"])
    sys.path.insert(0, given["folder"])
    try:
        run = getattr(importlib.import_module(given["module"]), given["function"])
        if inspect.iscoroutine(running := run(Episode(**fields, _api=api))):
            asyncio.run(running)
    except Exception:
        traceback.print_exc(limit=-6)
        _leave(1)
    _leave(0)


if __name__ == "__main__":
    main(sys.argv[1])
