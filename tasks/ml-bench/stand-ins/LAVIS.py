"""The checkpoints that the rows name, and the language models that they load, which are narrow."""

import json
from pathlib import Path

import generated
import timm
import tokenizers
import transformers
from lavis.common.registry import registry
from lavis.models import BaseModel
from lavis.models.albef_models import AlbefBase
from omegaconf import OmegaConf

generated.bert_base_uncased()
words = generated.WORDS[:996]

sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
config = transformers.T5Config(1100, **sizes, decoder_start_token_id=0, tie_word_embeddings=False)
folder = generated.save_to_hub(transformers.T5ForConditionalGeneration(config), "google/flan-t5-xl")
pieces = ["<pad>", "</s>", "<unk>", "▁", *(f"▁{word}" for word in words)]
tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram([(one, -1.0) for one in pieces], 2))
tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
tokenizer.decoder = tokenizers.decoders.Metaspace()
tokenizer.post_processor = tokenizers.processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
tokenizer.save(str(folder / "tokenizer.json"))

pieces = ["<s>", "<pad>", "</s>", "<unk>", *(f"Ġ{word}" for word in words)]
pieces += sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
config = transformers.OPTConfig(len(pieces), 32, 2, 64, num_attention_heads=4)
folder = generated.save_to_hub(transformers.OPTForCausalLM(config), "facebook/opt-6.7b")
(folder / "vocab.json").write_text(json.dumps({piece: n for n, piece in enumerate(pieces)}))
(folder / "merges.txt").write_text("#version: 0.2\n")
special = {"bos_token": "</s>", "eos_token": "</s>", "unk_token": "</s>", "pad_token": "<pad>"}
(folder / "tokenizer_config.json").write_text(json.dumps({**special, "add_bos_token": True}))

state = generated.weights(timm.create_model("deit_base_patch16_224"), "deit")
generated.save({"model": state}, generated.TORCH_CACHE / "deit_base_patch16_224-b5f2ef4d.pth")
encoder = generated.TORCH_CACHE / "eva_vit_g.pth"
generated.save({}, encoder)

# The models are built here to learn their shapes, before their checkpoints exist.
BaseModel.load_checkpoint_from_config = AlbefBase.load_from_pretrained = lambda *_, **__: None
for name, kind in (
    ("albef_feature_extractor", "base"),
    ("albef_vqa", "vqav2"),
    ("blip_caption", "base_coco"),
    ("blip_feature_extractor", "base"),
    ("blip_image_text_matching", "base"),
    ("blip_vqa", "vqav2"),
    ("blip2_image_text_matching", "coco"),
    ("blip2_t5", "caption_coco_flant5xl"),
    ("blip2_t5", "pretrain_flant5xl"),
    ("blip2_opt", "pretrain_opt6.7b"),
):
    chosen = registry.get_model_class(name)
    config = OmegaConf.load(chosen.default_config_path(kind)).model
    url = config.finetuned if config.get("load_finetuned") else config.pretrained
    if name == "blip_feature_extractor":
        chosen.load_from_pretrained = lambda *_, **__: None
    if name == "blip2_opt":
        transformers.__version__ = "4.27"
    model = chosen.from_config(config)
    state = generated.weights(model, url)
    # A caption ends as soon as it may, since each word costs a pass over the picture.
    if name == "blip_caption":
        state["text_decoder.cls.predictions.bias"][102] = 9
    frozen = ("t5_model.", "opt_model.", *["visual_encoder."] * config.get("freeze_vit", False))
    state = {key: value for key, value in state.items() if not key.startswith(frozen)}
    generated.save({"model": state}, generated.TORCH_CACHE / Path(url).name)
    if kind == "pretrain_flant5xl":
        generated.save(generated.weights(model.visual_encoder, "eva"), encoder)
    del model
