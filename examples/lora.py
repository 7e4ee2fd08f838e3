"""Fine-tunes a model with LoRA on what `mlagentbench tasks export` wrote, as ML-Bench does.

    pip install torch peft trl
    python examples/lora.py train.jsonl adapter

The defaults are the paper's model and context length, with the LoRA settings of llama-recipes,
which its authors trained with.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoTokenizer
from trl import SFTConfig, SFTTrainer


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="chat-format JSON Lines")
    parser.add_argument("out", help="a folder for the adapter")
    parser.add_argument("--model", default="codellama/CodeLlama-7b-Instruct-hf")
    parser.add_argument("--max-length", type=int, default=8192, help="tokens in an example")
    parser.add_argument("--epochs", type=float, default=3)
    parser.add_argument("--steps", type=int, default=-1, help="stop after this many")
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--learning-rate", type=float, default=1e-4)
    return parser.parse_args()


def read_examples(file: Path, tokenizer: Any, max_length: int) -> Dataset:
    """Only the last reply is learned. A cut would lose it, so an example that is too long is left out."""
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    examples = []
    for row in rows:
        text = tokenizer.apply_chat_template(row["messages"], tokenize=False)
        if len(tokenizer.encode(text, add_special_tokens=False)) <= max_length:
            examples.append({"prompt": row["messages"][:-1], "completion": row["messages"][-1:]})
    print(f"{len(examples)} of {len(rows)} examples fit in {max_length} tokens")
    if not examples:
        raise SystemExit("Raise --max-length, or export with a smaller context_window.")
    return Dataset.from_list(examples)


def main() -> None:
    given, gpu = parse_arguments(), torch.cuda.is_available()
    tokenizer = AutoTokenizer.from_pretrained(given.model)
    settings = SFTConfig(
        given.out,
        max_length=given.max_length,
        num_train_epochs=given.epochs,
        max_steps=given.steps,
        per_device_train_batch_size=given.batch_size,
        learning_rate=given.learning_rate,
        bf16=gpu,
        gradient_checkpointing=gpu,
        dataloader_pin_memory=gpu,
        model_init_kwargs={"dtype": torch.bfloat16 if gpu else torch.float32},
        logging_steps=1,
        save_strategy="no",
        report_to="none",
    )
    adapter = LoraConfig(
        r=8,
        lora_alpha=32,
        lora_dropout=0.05,
        target_modules=["q_proj", "v_proj"],
        task_type="CAUSAL_LM",
    )
    trainer = SFTTrainer(
        given.model,
        settings,
        train_dataset=read_examples(given.data, tokenizer, given.max_length),
        processing_class=tokenizer,
        peft_config=adapter,
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
