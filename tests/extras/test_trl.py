"""TRL's own trainers, with a tiny model of random weights."""

import json
import subprocess
import sys

import pytest
import tokenizers
import torch
import transformers
from datasets import load_dataset
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer, chat_template_utils

from mlagentbench.training.trl import EnvironmentFactory
from tests.extras.serving import TASK, server, solution
from tests.support import RIGHT, ROOT, TINY, cli, make_agent, run_arguments, writing
from tests.support.servers import says

CPU = {"bf16": False, "use_cpu": True, "gradient_checkpointing": False, "report_to": "none"}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The folder of a model whose tokens are bytes."""
    folder, bytes_ = tmp_path_factory.mktemp("tiny"), tokenizers.pre_tokenizers.ByteLevel
    vocabulary = {letter: number for number, letter in enumerate(sorted(bytes_.alphabet()))}
    inner = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    inner.pre_tokenizer, inner.decoder = bytes_(False), tokenizers.decoders.ByteLevel()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=inner, eos_token="<|im_end|>", pad_token="<|pad|>"
    )
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer), num_attention_heads=1, max_position_embeddings=2**15, **sizes
    )
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture
def tokenizer(tiny):
    template = chat_template_utils.qwen2_5_chat_template
    return transformers.AutoTokenizer.from_pretrained(tiny, chat_template=template)


def call(name, **arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"


def train(tiny, tokenizer, out, first_replies, task=TASK, before=None, **keywords):
    """One step on one group, in which the policy says its reply and then finishes."""
    ended, replies = [], iter([first_replies, [call("finish")] * 9, [""] * 9])
    factory = EnvironmentFactory(lambda one: ended.append(one.last), **keywords)
    data = factory.dataset().filter(lambda row: row["task"] == task).add_column("before", [before])
    sizes = dict.fromkeys(("num_generations", "per_device_train_batch_size"), len(first_replies))
    settings = GRPOConfig(out, max_steps=1, max_completion_length=8000, **sizes, **CPU)
    trainer = GRPOTrainer(
        str(tiny), None, settings, data, processing_class=tokenizer, environment_factory=factory
    )

    def generate(input_ids, **_):
        texts = [text + tokenizer.eos_token for text in next(replies)[: len(input_ids)]]
        said = tokenizer(texts, padding=True, padding_side="right", return_tensors="pt")
        return torch.cat([input_ids, said.input_ids], 1)

    trainer.model.generate = generate
    trainer.train()
    return ended, list(trainer._logs["advantages"])


@pytest.mark.parametrize("where", ["here", "served"])
def test_the_trainer_gets_a_right_and_a_wrong_verdict(
    one_backend, tiny, tokenizer, tmp_path, where
):
    replies = [call("bash", command=solution(right)) for right in (True, False)] + ["No."]
    with server("--sandbox", one_backend) as url:
        given = (
            {"url": url} if where == "served" else {"sandbox": one_backend, "network": "registries"}
        )
        ended, advantages = train(tiny, tokenizer, tmp_path, replies, **given)
    assert [(one.reward, one.cause) for one in ended] == [
        (1, None),
        (0, "wrong-value"),
        (0, "no-script"),
    ]
    assert advantages[0] > 0 > advantages[1] == advantages[2]


def test_an_episode_that_the_infrastructure_fails_teaches_nothing(
    one_backend, tiny, tokenizer, tmp_path, monkeypatch
):
    from mlagentbench.env.state import EpisodeState
    from mlagentbench.records.errors import SandboxError

    def step(self, action, step=EpisodeState.step):
        if getattr(action, "command", "") == "unlucky":
            raise SandboxError("the engine has gone")
        return step(self, action)

    monkeypatch.setattr(EpisodeState, "step", step)
    replies = [call("bash", command=one) for one in (writing(RIGHT), "true", "unlucky")]
    ended, advantages = train(
        tiny, tokenizer, tmp_path, replies, "train", tasks=TINY, sandbox=one_backend, network="none"
    )
    assert [one.reward for one in ended] == [1, 0, None]
    assert advantages[0] == -advantages[1] > advantages[2] == 0


def test_rollouts_fork_from_one_sandbox_and_stay_apart(one_backend, tiny, tokenizer, tmp_path):
    replies = [call("bash", command=f"echo {n} >> drawn; cat drawn") for n in range(3)]
    given = {"tasks": TINY, "sandbox": one_backend, "network": "none", "max_steps": 2}
    before = "cat /proc/sys/kernel/random/uuid > drawn"
    ended, _ = train(tiny, tokenizer, tmp_path, replies, "train", before, **given)
    lines = [one.text.splitlines() for one in ended]
    assert len({one[0] for one in lines}) == 1
    assert [one[1] for one in lines] == ["0", "1", "2"]


def test_a_preparation_that_fails_leaves_its_episodes_out(one_backend, tiny, tokenizer, tmp_path):
    given = {"tasks": TINY, "sandbox": one_backend, "network": "none"}
    ended, _ = train(tiny, tokenizer, tmp_path, ["No."] * 2, "train", "ls nothing\ntrue", **given)
    assert [(one.reward, "nothing" in one.error) for one in ended] == [(None, True)] * 2


def test_the_example_takes_two_steps(tiny, tmp_path):
    sizes = ["--steps", 2, "--examples", 4, "--group", 2, "--held-out", 2, "--unequal", 0]
    command = [sys.executable, ROOT / "examples/grpo.py", tmp_path, "--model", tiny, *sizes]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    episodes = list(map(json.loads, (tmp_path / "training.jsonl").read_text().splitlines()))
    assert [(one["step"], one["cause"]) for one in episodes] == [
        (n // 4, "no-script") for n in range(8)
    ]
    assert "= trained, new templates: success 0.000" in done.stdout


AGENT = """import httpx
SCHEMA = {"type": "object", "properties": {"command": {"type": "string"}}}
def run(episode):
    command, gateway = %r, episode.gateway
    episode.step(Bash(command))
    asked, given = {"role": "user", "content": episode.instruction}, {"command": command}
    text = __import__("json").dumps(given)
    bodies = {
        "chat/completions": {
            "tools": [{"type": "function", "function": {"name": "bash", "parameters": SCHEMA}}],
            "messages": [
                asked,
                {"role": "assistant", "content": None, "tool_calls": [{"id": "a", "type": "function", "function": {"name": "bash", "arguments": text}}]},
                {"role": "tool", "tool_call_id": "a", "content": [{"type": "text", "text": "it is written"}]},
            ],
        },
        "messages": {
            "max_tokens": 99,
            "system": [{"type": "text", "text": "Be brief."}],
            "tools": [{"name": "bash", "input_schema": SCHEMA}],
            "messages": [
                asked,
                {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "bash", "input": given}]},
                {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "it is written"}]},
            ],
        },
        "responses": {
            "instructions": "Be brief.",
            "tools": [{"type": "function", "name": "bash", "parameters": SCHEMA}],
            "input": [
                {"role": "user", "content": [{"type": "input_text", "text": episode.instruction}]},
                {"type": "function_call", "call_id": "a", "name": "bash", "arguments": text},
                {"type": "function_call_output", "call_id": "a", "output": "it is written"},
            ],
        },
    }
    headers = {"Authorization": f"Bearer {gateway.key}"}
    body = {"model": "any", **bodies[%r]}
    httpx.post(f"{gateway.url}/%s", json=body, headers=headers, timeout=60).raise_for_status()
"""


def test_the_supervised_trainer_reads_episodes_of_every_dialect(
    one_backend, model, tiny, tokenizer, tmp_path
):
    model.replies, runs = (
        [says("Now I check.", ("bash", {"command": "cat run.sh"}), ("finish", {}))],
        [],
    )
    for number, route in enumerate(("chat/completions", "messages", "responses")):
        agent = make_agent(
            tmp_path / f"agent{number}", AGENT % (writing(RIGHT), route, route), "needs_model: true"
        )
        done = cli(
            *run_arguments(
                one_backend,
                tmp_path / route[:4],
                "--task",
                "train",
                "--agent",
                agent,
                *model.arguments,
            )
        )
        assert done.returncode == 0, done.stdout + done.stderr
        runs += ["--run", tmp_path / route[:4]]
    done = cli("tasks", "export", *runs, "--test", "none", "--out", file := tmp_path / "data.jsonl")
    assert done.returncode == 0, done.stderr
    data = load_dataset("json", data_files=str(file), split="train", cache_dir=tmp_path / "cache")
    settings = SFTConfig(tmp_path / "tuned", max_steps=1, max_length=None, **CPU)
    trainer = SFTTrainer(str(tiny), settings, train_dataset=data, processing_class=tokenizer)
    assert trainer.train().training_loss > 0
    texts = tokenizer.batch_decode(trainer.train_dataset[:]["input_ids"])
    assert len(texts) == 3
    for text in texts:
        assert '"name": "bash", "parameters": {"type": "object"' in text.replace(
            '"description": "", ', ""
        )
        assert "user\nTrain on the moons data" in text
        assert call("bash", command=writing(RIGHT)) in text
        assert "<tool_response>\nit is written\n</tool_response>" in text
        assert f"Now I check.\n{call('bash', command='cat run.sh')}\n{call('finish')}" in text
