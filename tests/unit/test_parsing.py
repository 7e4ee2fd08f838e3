import pytest

from mlagentbench import Bash, Exit, IPython, parse_action
from mlagentbench.env.parsing import normalise


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("<execute_bash>\ncd /tmp\npwd\n</execute_bash>", Bash("cd /tmp\npwd")),
        ("<execute_bash>\n```bash\nls \\\n  -l\n```\n</execute_bash>", Bash("ls \\\n  -l")),
        ("<execute_ipython>\n  a = 1\n\n  a\n</execute_ipython>", IPython("a = 1\n\na")),
        ("<execute_bash>\nexit\n", Exit()),
    ],
)
def test_a_text_holds_the_same_action_with_either_line_ending(text, action):
    assert parse_action(text) == parse_action(text.replace("\n", "\r\n")) == action


@pytest.mark.parametrize("kind", [Bash, IPython])
def test_an_action_with_windows_line_endings_loses_them(kind):
    assert normalise(kind("a\r\nb\rc\r\nd\r", 5)) == kind("a\nb\rc\nd", 5)


def test_a_patch_for_a_file_with_windows_line_endings_keeps_them():
    action = Bash("patch a.txt <<EOF\n@@ -1 +1 @@\n-old\r\n+new\r\nEOF")
    assert normalise(action) == action
