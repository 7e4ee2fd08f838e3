"""A sandbox behaves as a developer's own machine does."""

import shlex

import pytest

from mlagentbench import IPython
from tests.support import ROOT, bash, commit, git, tiny_task

KERNELS_OWN = [
    line.partition("==")[0].removeprefix("python-").replace("-", "_")
    for line in (ROOT / "images/tools/requirements.txt").read_text().splitlines()
    if "==" in line and not line.startswith(("ipython", "ipykernel", "matplotlib-inline"))
] + ["zmq"]


def cell(env, code):
    """The output of a cell that must succeed."""
    text, _, _, _, info = env.step(IPython(code, timeout=120))
    assert info["exit_code"] == 0, text
    return text


def works_in_full(env):
    """Uses the parts of the kernel that import their packages late."""
    assert cell(env, "6 * 7") == "42\n"
    assert "ZeroDivisionError" in env.step(IPython("1 / 0"))[0]
    cell(env, "%xmode Verbose\ndef fails(number): return number / 0")
    assert "number = 7" in env.step(IPython("fails(7)"))[0]
    assert "return number / 0" in cell(env, "fails??")
    assert cell(env, "%%bash\necho $((1 + 1))") == "2\n"
    assert cell(env, "lines = !echo one\nlines") == "['one']\n"
    assert cell(env, f"len('{'x' * 200_000}')") == "200000\n"
    assert "ValueError" in env.step(IPython("raise ValueError('x' * 200_000)"))[0]
    assert cell(env, "from IPython.display import display; display(fails.__name__)") == "'fails'\n"


def test_a_cell_finds_the_packages_that_bash_finds(env):
    survey = f"""
import importlib.metadata, importlib.util, sys
for name in {KERNELS_OWN}:
    spec = importlib.util.find_spec(name)
    print(name, spec and spec.origin)
print(sorted(found.name for found in importlib.metadata.distributions()))
print([path for path in sys.path if path])
"""
    expected = bash(env, f"python -c {shlex.quote(survey)}")
    assert cell(env, survey) == expected
    works_in_full(env)
    assert cell(env, survey) == expected


def test_a_package_that_only_the_kernel_has_is_missing_however_it_is_imported(start_one):
    env = start_one()
    bash(env, "echo 'import psutil' > uses.py")
    for code in (
        "import psutil",
        "import traitlets.config",
        "import six.moves",
        "import importlib; importlib.import_module('zmq')",
        "import uses",
        "%run uses.py",
        "%run -m uses",
        "%time import psutil",
        "%timeit -n1 -r1 import psutil",
    ):
        assert "No module named" in env.step(IPython(code))[0], code


@pytest.mark.parametrize("running", [False, True], ids=["before the kernel starts", "after"])
def test_a_cell_gets_the_version_that_the_agent_installed(start_one, running):
    env = start_one()
    if running:
        cell(env, "pass")
    bash(env, "pip install packaging==21.3 traitlets==4.3.3 pygments==2.5.2 pyzmq==25.1.2")
    versions = (
        "import packaging, pygments, traitlets, zmq\n"
        "print(*(module.__version__ for module in (packaging, pygments, traitlets, zmq)))"
    )
    assert cell(env, versions) == "21.3 2.5.2 4.3.3 25.1.2\n"
    works_in_full(env)
    assert cell(env, versions) == "21.3 2.5.2 4.3.3 25.1.2\n"


def test_broken_versions_of_its_packages_leave_the_kernel_working(start_one):
    env = start_one()
    names = " ".join([*KERNELS_OWN, "IPython", "ipykernel", "jedi", "debugpy"])
    bash(
        env,
        "site=$(python -m site --user-site); mkdir -p $site\n"
        f"for name in {names}; do echo 'raise RuntimeError(\"broken\")' > $site/$name.py; done",
    )
    works_in_full(env)
    assert "RuntimeError: broken" in env.step(IPython("import tornado"))[0]


def test_a_file_that_a_cell_runs_has_the_shells_builtins(start_one):
    env = start_one()
    bash(env, "echo 'import builtins; builtins.late = 42; display(late)' > uses.py")
    assert cell(env, "%run uses.py") == "42\n"


def test_an_action_with_windows_line_endings_runs(start_one):
    env = start_one()
    assert env.step("<execute_bash>\r\ncd /tmp\r\npwd\r\n</execute_bash>")[0] == "/tmp\n"
    assert bash(env, "cd /usr\r\npwd\r\n") == "/usr\n"
    assert cell(env, "%%bash\r\ncd /etc\r\npwd\r\n") == "/etc\n"


def own_task(**source):
    return tiny_task(repo={"name": "own", **source}, expect={"entry": "own.py"})


def test_commits_with_the_same_files_are_told_apart(start_one, tmp_path):
    first = commit(tmp_path, {"own.py": str(tmp_path)})
    git(tmp_path, "commit", "--quiet", "--allow-empty", "--message", "Nothing")
    env = start_one(own_task(path=tmp_path))
    bash(env, "test ! -e .git")
    for pinned in (git(tmp_path, "rev-parse", "HEAD"), first):
        env.reset(options={"task": own_task(git=str(tmp_path), commit=pinned)})
        assert bash(env, "git log --format=%H") == f"{pinned}\n"


def test_a_tagged_commit_installs_with_its_version(start_one, tmp_path):
    project = """
[build-system]
requires = ["setuptools", "setuptools-scm"]
[project]
name = "own"
dynamic = ["version"]
[tool.setuptools_scm]
"""
    pinned = commit(tmp_path, {"pyproject.toml": project, "own.py": ""})
    git(tmp_path, "tag", "--message", "A release", "v1.2.3")
    commit(tmp_path, {"own.py": "later = True"})
    git(tmp_path, "tag", "v2.0.0")
    env = start_one(own_task(git=str(tmp_path), commit=pinned))
    assert "Successfully installed own-1.2.3\n" in bash(env, "pip install -e .", 300)
    assert bash(env, "git tag; git rev-list --all") == f"v1.2.3\n{pinned}\n"


ENTERING = [
    "conda activate mine",
    "source activate mine",
    "source /opt/conda/bin/activate mine",
    'source "$(conda info --base)/etc/profile.d/conda.sh" && conda activate mine',
    '. "$(dirname "$(dirname "$(type -P conda)")")/etc/profile.d/conda.sh" && conda activate mine',
    'eval "$(conda shell.bash hook)" && conda activate mine',
    'eval "$(conda shell.posix activate mine)"',
    "conda activate /opt/conda/envs/mine",
    "conda activate base && conda activate --stack mine",
    "conda init bash >/dev/null; source ~/.bashrc; conda activate mine",
    "set -euo pipefail; conda activate mine",
    "mamba activate mine",
    'eval "$(micromamba shell hook -s bash)" && micromamba activate mine',
]
RUNNING = ["conda run -n mine", "conda run --no-capture-output -n mine", "micromamba run -n mine"]


@pytest.mark.slow
def test_each_common_way_enters_a_conda_environment(start_one):
    env = start_one(max_steps=100)
    bash(env, "conda create -q -n mine && mkdir -p /opt/conda/envs/mine/bin")
    bash(env, "ln -s /usr/bin/printenv /opt/conda/envs/mine/bin/only-mine")
    for way in [*(f"{way} &&" for way in ENTERING), *RUNNING]:
        script = shlex.quote(f"{way} only-mine CONDA_PREFIX")
        assert bash(env, f"bash -c {script}").split() == ["/opt/conda/envs/mine"], way
    assert (
        bash(env, "conda activate mine; conda deactivate; type -P python")
        == "/opt/conda/bin/python\n"
    )


def test_conda_is_the_real_one(start_one):
    env = start_one()
    assert bash(env, "conda run --no-capture-output -n base echo hi") == "hi\n"
    assert bash(env, "conda config --add channels conda-forge; conda info --base").endswith(
        "/opt/conda\n"
    )


@pytest.mark.slow
def test_conda_and_uv_install_for_the_default_python(start_one):
    env = start_one()
    bash(env, "conda install -y tomli-w && uv pip install --system iniconfig", 900)
    bash(env, "python -c 'import tomli_w, iniconfig'")
    bash(env, "uv venv && uv pip install pluggy && .venv/bin/python -c 'import pluggy'")


def test_thread_pools_size_themselves_to_the_cpu_limit(start_one):
    env = start_one(tiny_task(limits={"cpus": 1}))
    assert (
        bash(env, "nproc; echo $OMP_NUM_THREADS $OPENBLAS_NUM_THREADS $MKL_NUM_THREADS")
        == "1\n1 1 1\n"
    )
    assert bash(start_one(), "echo ${OMP_NUM_THREADS-none}") == "none\n"


def test_git_commits_with_no_identity_and_takes_one_that_is_given(start_one):
    commit = "git commit -q --allow-empty -m x && git log -1 --format=%ae"
    given = "git config --global user.email me@localhost"
    said = bash(start_one(), f"cd /tmp; git init -q; {commit}; {given}; {commit}")
    assert said == "root@localhost\nme@localhost\n"
