"""ImageNet with a few pictures, and the weights of the models that are used as trained."""

import generated
import timm
from timm.data import ImageNetInfo

for label in ImageNetInfo().label_names()[:4]:
    for split, count in (("train", 64), ("val", 2)):
        for number in range(count):
            generated.picture(f"/imagenet/{split}/{label}/{label}_{number}.JPEG")

for name in (
    "convnext_small.in12k",
    "swin_base_patch4_window7_224.ms_in22k_ft_in1k",
    "vit_base_patch16_224.augreg2_in21k_ft_in1k",
):
    folder = generated.hub_folder(f"timm/{name}")
    generated.save(generated.weights(timm.create_model(name), name), folder / "pytorch_model.bin")
