import pytest

from mlagentbench import InputError
from mlagentbench.tasks.suite import load_suite

TASK = """\
id: one
repo: {name: here, path: .}
instruction: Entraîne le modèle.
reference: |
  python train.py \\
    --lang no
arguments: {lang: no, lr: 1e-3, day: 2024-01-02, code: 010}
"""


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "tasks.yaml").write_bytes(text.encode(encoding))
    return load_suite(tmp_path).tasks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    assert load(tmp_path, TASK.replace("\n", newline), encoding) == load(tmp_path, TASK)


def test_text_that_looks_like_something_else_stays_text(tmp_path):
    arguments = load(tmp_path, TASK)["one"].arguments
    assert arguments == {"lang": "no", "lr": "1e-3", "day": "2024-01-02", "code": "010"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TASK + "limit: {}", "task one: unknown key 'limit'. Did you mean 'limits'"),
        (TASK + "limits: {grade_second: 5}", "limits: unknown key 'grade_second'"),
        (
            TASK + "expect: {entry: a.py, calls: [{function: f, args: {}}]}",
            "expect.calls.0: unknown key",
        ),
        (TASK + "expect: {files: [out]}", "add 'entry', 'calls' or 'progress'"),
        (TASK + "id: two", "line 8: not valid YAML: the key 'id' is given twice"),
        (TASK + "---\n" + TASK, "the id 'one' is also in"),
        (TASK + "path: ../up", "must be a relative path"),
        (TASK + "inputs: {../x: tasks.yaml}", "outside the repository"),
        (TASK + "inputs: {x: nowhere}", "nowhere doesn't exist"),
        (TASK + "format: 2", "upgrade mlagentbench"),
        (TASK + "limits:\n\tgpus: 1", "Indent with spaces"),
        (TASK + "metadata: " + "[" * 40 + "]" * 40, "nested deeper than the limit"),
        (
            TASK
            + "metadata:\n"
            + "".join(f" k{n}: &k{n} [{f'*k{n - 1},' * 9 * bool(n)} x]\n" for n in range(12)),
            "expands past",
        ),
        (TASK.replace("id: one", "id: ../one"), "not safe as a file name"),
        (TASK.replace("path: .", "git: somewhere"), "'git' needs 'commit'"),
        (TASK.replace("instruction", "# "), "instruction: this key is required"),
        ("", "holds no tasks"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message) as caught:
        load(tmp_path, text)
    assert str(tmp_path) in str(caught.value)


def test_a_tasks_own_limits_replace_the_suites_key_by_key(tmp_path):
    (tmp_path / "z.yaml").write_text("defaults: {limits: {grade_seconds: 9, step_seconds: 7}}")
    limits = load(tmp_path, TASK + "limits: {grade_seconds: 120}")["one"].limits
    assert (limits.grade_seconds, limits.step_seconds, limits.episode_seconds) == (120, 7, 3600)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("defaults: {max_step: 5}", "z.yaml: defaults: unknown key 'max_step'. Did you mean"),
        ("defaults: {max_steps: 0}", "z.yaml: defaults: max_steps"),
        ("- defaults: {}\n- defaults: {}", "'defaults' is also in .*z.yaml"),
    ],
)
def test_bad_defaults_are_named(tmp_path, text, message):
    (tmp_path / "z.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load(tmp_path, TASK)
