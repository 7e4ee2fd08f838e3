import pytest

from mlagentbench.tasks.instruction.mentions import other_number, states


@pytest.mark.parametrize(
    ("text", "value", "stated"),
    [
        ("a rate of 1e-3.", 0.001, True),
        ("a rate of 0.001", "1e-3", True),
        ("for 300,000 steps", 300000, True),
        ("for 10k steps", 10000, True),
        ("mask 37.5% of it", 0.375, True),
        ("four pictures", 4, True),
        ("a shape of (50,49,512)", 49, True),
        ("two hundred and fifty epochs", 250, True),
        ("two hundred and fifty epochs", 50, False),
        ("sixty-four wide, a dozen deep", [64, 12], True),
        ("a rate of 5 x 10^-4", 0.0005, True),
        ("a rate of 1e\u22124", 0.0001, True),
        ("1 000 epochs", 1000, True),
        ("sizes 1 and 2", "[1, 2]", True),
        ("20 epochs instead of 10", 10, False),
        ("on blobs, not moons", "moons", False),
        ("at 256p", 256, True),
        ("an offset of -2", -2, True),
        ("for 10000 steps", 1000, False),
        ("for 10,000 steps", 10, False),
        ("a rate of 0.05", 5, False),
        ("on Citeseer", "citeseer", True),
        ("named 'image'.jpg", "./image.jpg", True),
        ("with the convnext_xxlargemodel", "convnext_xxlarge", True),
        ("by category", "cat", False),
        ("save to out/model_12", "out/model_1", False),
        ("layers 2 and 3", [2, 3], True),
        ("layers 2 and 3", [2, 4], False),
    ],
)
def test_a_value_is_stated_however_it_is_written(text, value, stated):
    assert states(text, value) == stated


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Use a batch size of 16, and 100 epochs.", None),
        ("Use a batch size of 100, and 16 epochs.", 100),
        ("Use batches of 16 over 100 epochs.", None),
        ("Use a batch size of 64.", 64),
        ("For epochs and batch size take 100 and 16.", None),
        ("Keep the batch small for all 100 epochs.", None),
        ("Train it.", None),
        ("Run 16 images as one batch.", None),
        ("Train for 16 epochs with a batch size of 10.", 10),
        ("Train for 10 epochs with a batch size of 16.", None),
        ("Use a batch size of 32 instead of 16.", 32),
        ("Use a batch size of 8. I have 16 GPUs.", 8),
        ("The batch size for all 3 runs should be 16.", None),
    ],
)
def test_a_number_is_contradicted_only_by_one_for_the_same_thing(text, other):
    assert other_number(text, "batch_size", 16, ["train_epochs"]) == other
