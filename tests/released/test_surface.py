"""What has been released is kept for good. A line may join surface.txt, and none may leave it."""

import re
from pathlib import Path

import pytest

import mlagentbench
from tests.support import ROOT, cli
from tests.surface import surface

PINNED = set(Path(__file__).with_name("surface.txt").read_text().splitlines())
MANUAL = "".join(page.read_text() for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))


def test_nothing_that_was_released_is_gone():
    assert sorted(PINNED - set(surface())) == []


def test_nothing_has_become_public_by_accident():
    assert sorted(set(surface()) - PINNED) == []


@pytest.mark.parametrize("name", mlagentbench.__all__)
def test_each_public_name_is_in_the_manual(name):
    assert re.search(rf"`{name}\b", MANUAL)


def test_each_option_in_the_manual_exists():
    commands = re.findall(r"(?m)\bmlagentbench ((?:.*\\\n)*[^`#\n]*)", MANUAL)
    commands = [re.sub(r"'[^'\n]*'", "", command) for command in commands]
    named = {option for command in commands for option in re.findall(r" (--[\w-]+)", command)}
    known = {word for line in PINNED if line.startswith("command") for word in line.split()}
    assert len(named) > 15
    assert named - known == set()


def test_the_version_is_shown():
    assert cli("--version").stdout == f"mlagentbench {mlagentbench.__version__}\n"
