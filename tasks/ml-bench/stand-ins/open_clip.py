"""The weights that the rows name, in the hub's cache."""

import generated
import open_clip

for name, tag in (
    ("coca_ViT-B-32", "mscoco_finetuned_laion2b_s13b_b90k"),
    ("convnext_base", "laion400m_s13b_b51k"),
    ("convnext_large_d", "laion2b_s26b_b102k_augreg"),
    ("convnext_xxlarge", "laion2b_s34b_b82k_augreg_rewind"),
    ("EVA02-L-14", "merged2b_s4b_b131k"),
    ("ViT-B-16", "laion2b_s34b_b88k"),
    ("ViT-B-32", "commonpool_s_laion_s13m_b4k"),
    ("ViT-B-32", "commonpool_s_text_s13m_b4k"),
    ("ViT-g-14", "laion2b_s34b_b88k"),
):
    folder = generated.hub_folder(open_clip.get_pretrained_cfg(name, tag)["hf_hub"].rstrip("/"))
    state = generated.weights(open_clip.create_model(name), name + tag)
    generated.save(state, folder / "open_clip_pytorch_model.bin")
