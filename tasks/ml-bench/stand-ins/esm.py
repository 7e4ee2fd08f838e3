"""Narrow models with the released numbers of layers, in torch's cache."""

from argparse import Namespace
from pathlib import Path

import esm
import esm.inverse_folding
import torch

torch.manual_seed(0)
folder = Path("/root/.cache/torch/hub/checkpoints")
folder.mkdir(parents=True)
alphabet = esm.Alphabet.from_architecture("ESM-1b")

for name, layers in (("esm2_t36_3B_UR50D", 36), ("esm2_t48_15B_UR50D", 48)):
    weights = esm.ESM2(layers, 32, 2, alphabet).state_dict()
    head = {key: weights.pop(key) for key in list(weights) if key.startswith("contact_head")}
    sizes = Namespace(encoder_layers=layers, encoder_embed_dim=32, encoder_attention_heads=2)
    sizes.token_dropout = True
    torch.save({"cfg": {"model": sizes}, "model": weights}, folder / f"{name}.pt")
    torch.save({"model": head}, folder / f"{name}-contact-regression.pt")

sizes = Namespace(arch="roberta_large", layers=33, embed_dim=32, ffn_embed_dim=64)
vars(sizes).update(attention_heads=2, max_positions=1024, token_dropout=True)
weights = esm.ProteinBertModel(sizes, alphabet).state_dict()
weights = {key: value for key, value in weights.items() if not key.startswith("contact_head")}
torch.save({"args": sizes, "model": weights}, folder / "esm1v_t33_650M_UR90S_5.pt")

sizes = Namespace(arch="vt_medium_with_invariant_gvp", dropout=0.1, attention_dropout=0.1)
for side in ("encoder", "decoder"):
    widths = {"layers": 2, "embed_dim": 32, "ffn_embed_dim": 64, "attention_heads": 2}
    vars(sizes).update({f"{side}_{key}": value for key, value in widths.items()})
vars(sizes).update(gvp_top_k_neighbors=8, gvp_num_encoder_layers=1, gvp_dropout=0.1)
vars(sizes).update(gvp_node_hidden_dim_scalar=32, gvp_node_hidden_dim_vector=8)
vars(sizes).update(gvp_edge_hidden_dim_scalar=8, gvp_edge_hidden_dim_vector=1)
alphabet = esm.Alphabet.from_architecture(sizes.arch)
model = esm.inverse_folding.gvp_transformer.GVPTransformerModel(sizes, alphabet)
torch.save({"args": sizes, "model": model.state_dict()}, folder / "esm_if1_gvp4_t16_142M_UR50.pt")
