"""The checkpoints of Segment Anything and Grounding DINO, and the BERT that DINO loads."""

import shutil

import generated
from groundingdino.models import build_model
from groundingdino.util.slconfig import SLConfig
from segment_anything import sam_model_registry

for kind, name in (("vit_b", "01ec64"), ("vit_l", "0b3195"), ("vit_h", "4b8939")):
    state = generated.weights(sam_model_registry[kind](), kind)
    # Masks are kept only if the model is sure of them, and of their edges.
    state["mask_decoder.iou_prediction_head.layers.2.bias"] += 9
    for mask in range(4):
        key = f"mask_decoder.output_hypernetworks_mlps.{mask}.layers.2.weight"
        state[key] = state[key] * 1e4
    generated.save(state, f"segment_anything/model/sam_{kind}_{name}.pth")

generated.bert_base_uncased()
config = "GroundingDINO/groundingdino/config/GroundingDINO_SwinT_OGC.py"
state = generated.weights(build_model(SLConfig.fromfile(config)), "dino")
for folder in (".", "GroundingDINO/model"):
    generated.save({"model": state}, f"{folder}/groundingdino_swint_ogc.pth")
shutil.copy(config, "GroundingDINO/model")
