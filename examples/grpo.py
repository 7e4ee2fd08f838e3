"""Trains a small model on easy templates of `lite-train`: a supervised warm start, and then GRPO.

    pip install ".[trl]"
    python examples/grpo.py runs/grpo

The same command goes on from where it was stopped. docs/training.md has the results.
"""

import argparse
import json
import random
import time
from pathlib import Path
from typing import Any

import pandas
import torch
from datasets import Dataset
from transformers import AutoTokenizer
from transformers.trainer_utils import get_last_checkpoint
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer, chat_template_utils

from mlagentbench import Task
from mlagentbench.report.statistics import interval, mean_interval
from mlagentbench.suites.open import open_suite
from mlagentbench.training.trl import EnvironmentFactory, Tools

TRAINED = ("subword-nmt-merges", "sacrebleu-chrf-orders", "yake-phrases")
HELD_OUT = ("subword-nmt-segment", "sacrebleu-bleu-interval")
ASK = "With {}, which is installed, write a run.sh for this request, and then finish.\n\n{}"

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("out", type=Path)
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--examples", type=int, default=36, help="for the warm start; may be 0")
parser.add_argument("--steps", type=int, default=50, help="of GRPO, each on two groups")
parser.add_argument("--group", type=int, default=8, help="rollouts of one task")
parser.add_argument("--held-out", type=int, default=48, help="tasks of each kind to measure on")
parser.add_argument("--unequal", type=float, default=0.25, help="the least share of useful groups")
parser.add_argument("--learning-rate", type=float, default=1e-5)
parser.add_argument("--network", default="registries")
given, gpu = parser.parse_args(), torch.cuda.is_available()
common = {"bf16": gpu, "gradient_checkpointing": gpu, "dataloader_pin_memory": gpu, "seed": 0}
common |= {"model_init_kwargs": {"dtype": torch.float32}, "report_to": "none", "logging_steps": 1}

tokenizer = AutoTokenizer.from_pretrained(given.model)
if not chat_template_utils.supports_tool_calling(tokenizer):
    tokenizer.chat_template = Path(__file__).with_name("tool_calls.jinja").read_text()
    tokenizer.response_template = chat_template_utils.qwen3_template


def row(task: Task) -> dict[str, Any]:
    """The rollouts of a row fork from one sandbox, in which `before` has installed the packages."""
    prompt = [{"role": "user", "content": ASK.format(task.repo.name, task.instruction.strip())}]
    return {"task": task.id, "prompt": prompt, "before": task.setup}


def demonstration(task: Task) -> dict[str, Any]:
    def calling(name: str, **arguments: str) -> dict[str, Any]:
        call = {"type": "function", "function": {"name": name, "arguments": arguments}}
        return {"role": "assistant", "content": "", "tool_calls": [call]}

    wrote = calling("bash", command=f"echo '{task.reference.strip()}' > run.sh")
    answer = {"role": "tool", "content": "[Done, with no output.]"}
    return {"prompt": row(task)["prompt"], "completion": [wrote, answer, calling("finish")]}


def rollouts(model: str, stage: str, tasks: list[Task], group: int = 2) -> pandas.DataFrame:
    """The stage `training` learns from them. The others only measure."""
    log, began = given.out / f"{stage}.jsonl", time.monotonic()

    def record(episode: Tools) -> None:
        about = {
            "task": episode.task,
            "actions": episode.actions,
            "step": trainer.state.global_step,
        }
        about |= {"began": began, "seconds": time.monotonic() - began, "waited": factory.seconds}
        with log.with_suffix(".part").open("a") as file:
            print(json.dumps(dict(episode.last) | about), file=file)

    if not log.exists():
        factory = EnvironmentFactory(
            record, tasks="lite-train", reward="score", max_steps=4, network=given.network
        )
        settings = GRPOConfig(
            given.out / "grpo",
            max_steps=given.steps,
            learning_rate=given.learning_rate,
            num_generations=group,
            per_device_train_batch_size=group,
            gradient_accumulation_steps=2,
            per_device_eval_batch_size=2 * given.group,
            max_completion_length=128,
            max_tool_calling_iterations=1,
            save_steps=5,
            save_total_limit=1,
            **common,
        )
        data = Dataset.from_list(list(map(row, tasks)))
        trainer = GRPOTrainer(
            model, None, settings, data, processing_class=tokenizer, environment_factory=factory
        )
        if stage == "training":
            trainer.train(resume_from_checkpoint=get_last_checkpoint(settings.output_dir))
            trainer.save_model(given.out / "trained")
        else:
            log.with_suffix(".part").unlink(missing_ok=True)
            trainer.evaluate(data)
        log.with_suffix(".part").rename(log)
    return pandas.read_json(log, lines=True).dropna(subset="score")


def measure(model: str, stage: str) -> None:
    for kind, tasks in (("values", new_values), ("templates", new_templates)):
        episodes = rollouts(model, f"{stage} on {kind}", tasks)
        for name, bounds in (("success", interval), ("score", mean_interval)):
            by_task = episodes.groupby("task")[name].agg(["sum", "count"]).to_numpy().tolist()
            low, high = bounds(by_task)
            print(
                f"= {stage}, new {kind}: {name} {episodes[name].mean():.3f} ({low:.3f} to {high:.3f})"
            )


every = list(open_suite("lite-train").tasks.values())
random.Random(0).shuffle(every)
easy = [task for task in every if task.id.startswith(TRAINED)]
new_values, training = easy[: given.held_out], easy[given.held_out :]
new_templates = [task for task in every if task.id.startswith(HELD_OUT)][: given.held_out]
(given.out / "grpo").mkdir(parents=True, exist_ok=True)

measure(given.model, "before")
warm = str(given.out / "warm") if given.examples else given.model
if given.examples and not Path(warm, "config.json").exists():
    shown = Dataset.from_list(
        list(map(demonstration, training[: given.examples])), on_mixed_types="use_json"
    )
    sizes = {"num_train_epochs": 3, "per_device_train_batch_size": 4, "learning_rate": 2e-4}
    settings = SFTConfig(warm, save_strategy="no", **sizes, **common)
    tuner = SFTTrainer(given.model, settings, train_dataset=shown, processing_class=tokenizer)
    tuner.train()
    tuner.save_model()
measure(warm, "warm")

tried = rollouts(warm, "trial", training[-given.held_out // 4 :], given.group)
unequal = (tried.groupby("task").score.nunique() > 1).mean()
print(f"= {unequal:.0%} of the groups have unequal rewards")
if unequal < given.unequal:
    raise SystemExit("That is too few to learn from. Change --examples, or take another --model.")
episodes = rollouts(warm, "training", training, given.group)
measure(str(given.out / "trained"), "trained")

clock = episodes.groupby("began")[["waited", "seconds"]].max().sum()
print(f"= The sandboxes took {clock.waited / clock.seconds:.0%} of {clock.seconds:.0f} s of GRPO")
curve = episodes.astype({"success": float}).groupby("step")[["score", "success"]].mean()
plot = curve.rolling(5, min_periods=1).mean().plot(ylim=(0, 1), ylabel="mean of the last 5 steps")
plot.figure.savefig(given.out / "reward.png", dpi=80)
failures = episodes[~episodes.success.astype(bool)].nlargest(20, "score")
failures[["task", "score", "cause", "actions"]].to_json(
    given.out / "failures.json", orient="records", indent=1
)
