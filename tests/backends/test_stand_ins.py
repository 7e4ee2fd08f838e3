"""A task's script runs once, and only the files that it declares reach the task's episodes."""

import json
import uuid

import pytest

from mlagentbench import Bash, InputError
from mlagentbench.env.prompt import make_prompt
from mlagentbench.grading.grader import Grader
from mlagentbench.records.base import validate
from mlagentbench.records.errors import TaskSetupError
from mlagentbench.records.task import StandIns
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from tests.support import RIGHT, tiny_task
from tests.support.servers import Response, serve

SCRIPT = """
mkdir -p sets ~/.cache/weights
generate > sets/moons.txt
echo 1 > ~/.cache/weights/net.bin; ln -s net.bin ~/.cache/weights/latest
echo undeclared > notes.txt
"""
SETUP = "printf '#!/bin/bash\necho $RANDOM$RANDOM' > /usr/local/bin/generate; chmod +x /usr/local/bin/generate"


def standing_in(script=SCRIPT, outputs=("sets", "~/.cache/weights"), **changes):
    made = StandIns(script=script, outputs=outputs, description="The moons are in sets/.")
    return tiny_task(**{"stand_ins": made, "setup": SETUP, **changes})


def said(sandbox, command):
    return sandbox.run(Bash(command), 60).output.strip()


@pytest.mark.slow_in_containers
def test_every_episode_has_the_same_files_and_none_of_what_made_them(factory):
    with factory.start(standing_in()) as first:
        data = said(first, "cat sets/moons.txt")
        assert data.isdigit()
        assert said(first, "cat ~/.cache/weights/latest; stat -c %a /root") == "1\n700"
        assert (
            said(first, "command -v generate; ls notes.txt 2>/dev/null; ls train.py") == "train.py"
        )
        said(first, "echo spoiled > sets/moons.txt; rm -r ~/.cache/weights")
    for set_up in (False, True):
        with factory.start(standing_in(), set_up=set_up) as later:
            assert said(later, "cat sets/moons.txt ~/.cache/weights/net.bin") == f"{data}\n1"


def test_they_are_no_change_of_the_agents(one_factory):
    graded = Grader(one_factory).grade_script(standing_in(), RIGHT)
    assert graded.verdict.success
    assert "run.sh" in graded.diff
    assert "moons.txt" not in graded.diff


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo no such data; false", "fails:\nno such data"),
        ("mkdir other", "didn't write tinylearn"),
        ("echo >> tinylearn/data.py", "changes tinylearn/data.py, which is the repository's own"),
    ],
)
def test_a_script_that_goes_wrong_is_named(one_factory, script, message):
    with pytest.raises(TaskSetupError, match=f"stand-ins of train {message}"):
        one_factory.start(standing_in(script, ["tinylearn"], setup=""))


def test_a_script_that_fails_is_not_run_again_for_the_next_task(one_factory):
    task, messages = standing_in("cat /proc/sys/kernel/random/uuid; false", setup=""), set()
    for name in ("first", "second"):
        with pytest.raises(TaskSetupError) as raised:
            one_factory.start(task.model_copy(update={"id": name}))
        messages.add(str(raised.value))
    assert len(messages) == 1


@pytest.mark.parametrize("output", ["/", ".", "../..", "/root", "/opt/conda", "/usr/local/lib"])
def test_no_output_can_bring_the_packages_along(output):
    with pytest.raises(InputError, match="could hold the setup's packages"):
        validate(StandIns, {"script": "true", "outputs": output, "description": "None."}, "here")


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("network", ["registries", "public"])
def test_the_hub_is_closed_until_the_user_opens_it(one_backend, monkeypatch, network):
    asked = []

    def hub(request):
        asked.append(request.path)
        return Response(json.dumps({"id": "model"}))

    with serve(hub) as server:
        monkeypatch.setenv("HF_ENDPOINT", server)
        for task, allowed, reached in (
            (standing_in(), (), False),
            (standing_in(), ("huggingface.co",), True),
            (standing_in(), (server,), True),
            (tiny_task(), (), True),
        ):
            options = SandboxOptions(sandbox=one_backend, network=network, allow_hosts=allowed)
            path = f"/api/models/{uuid.uuid4().hex}"
            with SandboxFactory(options).start(task) as sandbox:
                said(sandbox, f"curl -s -m 20 $HF_ENDPOINT{path}")
                assert said(sandbox, "echo $HF_HUB_OFFLINE") == "1" * (not reached)
            assert (path in asked) == reached


@pytest.mark.parametrize(
    ("stood_in", "options", "sentence"),
    [
        (True, {"network": "registries"}, "Package registries can be reached, and nothing else."),
        (True, {}, "The internet can be reached, except for the Hugging Face hub."),
        (False, {"network": "registries"}, "and the Hugging Face hub can be reached, and nothing"),
        (
            True,
            {"network": "registries", "allow_hosts": "a.example"},
            "as can a.example, and nothing",
        ),
    ],
)
def test_the_prompt_says_what_is_in_place_and_what_can_be_reached(stood_in, options, sentence):
    prompt = make_prompt(standing_in() if stood_in else tiny_task(), 9, SandboxOptions(**options))
    assert sentence in prompt
    assert ("The moons are in sets/." in prompt) == stood_in
    assert "generate >" not in prompt
