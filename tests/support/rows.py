"""Model-written rows in the published columns."""

ROW = {
    "github_id": 1,
    "github": "https://github.com/dmlc/dgl",
    "repo_id": 1,
    "id": 7,
    "path": "./examples/pytorch/gat/",
    "arguments": {"dataset": "cora", "lr": "0.01"},
    "instruction": 'Train a "GAT" on Cora; the learning rate is 0.01, s\'il vous plaît.',
    "oracle": "Run:\n\n    python train.py --dataset citeseer  \n",
    "type": "Bash Script",
    "output": "python train.py \\\n  --dataset cora --lr 0.01",
    "prefix_code": "",
}
PYTHON_ROW = {
    **ROW,
    "github_id": 3,
    "github": "https://github.com/salesforce/lavis",
    "path": "./",
    "arguments": {"model": "blip_caption"},
    "instruction": "Caption photo.jpg with blip_caption.",
    "type": "Python Code",
    "output": "from lavis.models import load\nload(name='blip_caption')\n",
}
