import ast
from collections import Counter

from tests.support import ROOT


def test_no_two_classes_share_a_name():
    trees = (ast.parse(file.read_text()) for file in ROOT.glob("mlagentbench/**/*.py"))
    classes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
