"""Fast installs leave what plain pip leaves, and no episode can reach another through them."""

import contextlib
import glob
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
import uuid

import pytest

from mlagentbench import Bash
from mlagentbench.host.cache import cache, file_sha256
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.guest.wire import INSTALL_PORT, VIEW
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.suites.open import open_suite
from tests.support import RIGHT, ROOT, bash, submit, tiny_task
from tests.support.installs import LISTED, differing, run, survey, write_sdist, write_wheel

SITE = "/opt/conda/lib/python3.11/site-packages"
RUN_HERE = re.compile(r".*\.nbc$|/tmp/(tmp\.|\.ses$)")
"""A set-up that runs its program leaves numba's cache and temporary files, which always differ."""
BUILT_HERE = re.compile(r".*\.(so|o)$")


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder whose files the host's index has too."""
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    return tmp_path


@pytest.fixture
def name():
    """Of a project that the store has never held."""
    return f"p{uuid.uuid4().hex[:12]}"


@pytest.fixture
def awkward(index, name):
    """A wheel with each kind of file that pip treats in a way of its own."""
    files = {
        f"{name}/__init__.py": "VALUE = 1\ndef main(): print('ran', VALUE)\n",
        f"{name}/broken.py": "print 'Python 2'\n",
        f"{name}/données, à part.py": "",
        f"{name}/deep/tool*": "#!/bin/sh\n",
        f"{name}_alone.py": "",
        f"space/{name}/__init__.py": "",
        f"{name}-1.0.data/purelib/{name}/moved.py": "",
        f"{name}-1.0.data/scripts/{name}_script.py*": "#!python\nprint('script')\n",
        f"{name}-1.0.data/data/share/{name}.txt": "data",
        f"{name}-1.0.dist-info/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
        f"{name}/__pycache__/__init__.cpython-311.pyc": "stale",
        f"{name}/unlisted.txt": "",
    }
    return write_wheel(index, name, files)


@pytest.fixture
def begin():
    with contextlib.ExitStack() as stack:

        def begin(backend, task=None, *, fast=True, set_up=False):
            options = SandboxOptions(sandbox=backend, network="registries", fast_installs=fast)
            return stack.enter_context(
                SandboxFactory(options).start(task or tiny_task(), set_up=set_up)
            )

        yield begin


def entries(wheel):
    return list(cache("store").glob(f"wheel-{file_sha256(wheel)}-*"))


def came_from_the_store(sandbox, path, wheel):
    """A file from there has the time at which it was first unpacked, to the nanosecond."""
    times = {
        file.stat().st_mtime_ns
        for e in entries(wheel)
        for file in e.glob("data/files/*/__init__.py")
    }
    return int(run(sandbox, f"date -r {path} +%s%N")) in times


def assert_same(begin, backend, wheel, command, site, *folders):
    fast, plain = begin(backend), begin(backend, fast=False)
    assert run(fast, command) == run(plain, command)
    found = differing(survey(fast, site, *folders), survey(plain, site, *folders))
    assert [path for path in found if not LISTED.match(path) or wheel.name[:13] in path] == []
    package = f"{site}/{wheel.name.partition('-')[0]}/__init__.py"
    assert came_from_the_store(fast, package, wheel)
    assert not came_from_the_store(plain, package, wheel)
    return fast, plain


def test_the_files_and_pips_words_are_the_same(begin, backend, awkward, name):
    command = f"pip install {name} && {name} && pip check && pip list && pip show -f {name}"
    folders = (SITE, "/opt/conda/bin", "/opt/conda/share")
    fast, plain = assert_same(begin, backend, awkward, command, *folders)
    removal = f"pip uninstall -y {name} && ! python -c 'import {name}' && ls {SITE}"
    assert run(fast, removal) == run(plain, removal)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command, site",
    [
        ("python -m venv /v && /v/bin/pip install", "/v/lib/python3.11/site-packages"),
        ("pip install --target /t", "/t"),
        ("pip install --user", "/root/.local/lib/python3.11/site-packages"),
        ("python -m pip install --no-compile", SITE),
    ],
)
def test_they_are_the_same_wherever_pip_installs(begin, one_backend, awkward, name, command, site):
    assert_same(begin, one_backend, awkward, f"{command} {name}", site)


@pytest.mark.slow
@pytest.mark.parametrize(
    "python, pip",
    [
        ("3.7", "20.1.1"),
        pytest.param("3.7", "24.0", marks=pytest.mark.full),
        pytest.param("3.8", "21.3.1", marks=pytest.mark.full),
        pytest.param("3.9", "22.3.1", marks=pytest.mark.full),
        pytest.param("3.13", "25.2", marks=pytest.mark.full),
    ],
)
def test_and_on_other_pythons_and_pips(begin, one_backend, awkward, name, python, pip):
    make = f"micromamba create -q -p /p python={python} pip && /p/bin/python -m venv /v"
    command = (
        f"({make} && /v/bin/pip install pip=={pip}) >/dev/null 2>&1 && /v/bin/pip install {name}"
    )
    assert_same(begin, one_backend, awkward, command, f"/v/lib/python{python}/site-packages")


@pytest.mark.slow_in_containers
def test_an_edit_stays_in_its_own_sandbox_through_forks(begin, backend, awkward, name):
    show, file = f"python -c 'import {name}; print({name}.VALUE)'", f"{SITE}/{name}/__init__.py"
    first = begin(backend)
    run(first, f"pip install {name}")
    with first.fork() as fork:
        run(
            first,
            f"echo 'VALUE = 22' >> {file}; chmod 0 {SITE}/{name}/moved.py; rm {SITE}/{name}_alone.py",
        )
        assert (run(first, show), run(fork, show)) == ("22\n", "1\n")
        run(fork, f"pip uninstall -y {name}")
        with fork.fork() as later, first.restart(last=True) as restarted:
            run(later, f"! {show} && pip install {name} && python -c 'import {name}_alone'")
            assert (run(later, show), run(restarted, show)) == ("1\n", "22\n")
    second = begin(backend)
    assert (
        run(second, f"pip install -q {name} && {show} && stat -c %a {SITE}/{name}/moved.py")
        == "1\n644\n"
    )


def test_files_are_shared_on_bubblewrap_and_count_as_the_sandboxs_disk(
    begin, index, name, one_backend
):
    if one_backend != "bwrap":
        pytest.skip("Docker copies them")
    wheels = [write_wheel(index, name + n, {f"space/{n}/__init__.py": "#" * 2**22}) for n in "ab"]
    sandbox = begin("bwrap")
    run(
        sandbox,
        f"pip install {name}a && pip install {name}b && python -c 'import space.a, space.b'",
    )
    for wheel, n in zip(wheels, "ab", strict=True):
        [stored] = (entry / f"data/files/space/{n}/__init__.py" for entry in entries(wheel))
        assert stored.samefile(sandbox.view.parent / f"lower{SITE}/space/{n}/__init__.py")
    assert list((sandbox.view.parent / f"upper{SITE}").glob("space/*/__init__.py")) == []
    assert sandbox._container.disk_used() > 2**23


def test_a_name_that_was_looked_up_or_replaced_is_installed_all_the_same(
    begin, one_backend, index, name
):
    write_wheel(index, name, {f"{name}/old.py": "", f"{name}/__init__.py": "VALUE = 1"})
    write_wheel(index, name, {f"{name}/new.py": "", f"{name}/__init__.py": "VALUE = 2"}, "2.0")
    look = f"ls {SITE}/{name}; python -c 'import {name}; print({name}.VALUE)'"
    for before in (f"ls {SITE}/{name}", f"pip install {name}==1.0"):
        run(sandbox := begin(one_backend), f"{before}; pip install {name}==2.0")
        with sandbox.restart(last=False) as restarted:
            assert run(sandbox, look).split() == ["__init__.py", "__pycache__", "new.py", "2"]
            assert run(restarted, look) == run(sandbox, look)


def test_a_set_up_and_grading_have_what_was_installed(begin, start_one, one_backend, awkward, name):
    assert (
        run(begin(one_backend, tiny_task(setup=f"pip install {name}"), set_up=True), name)
        == "ran 1\n"
    )
    env = start_one()
    bash(env, f"python -m venv --without-pip /v; pip install {name}")
    assert submit(env, f"{name} && {RIGHT}")["success"]


def asking(*requests, then=""):
    """A command that sends these on one connection, prints each reply, and runs `then` meanwhile."""
    sent = (f"echo {shlex.quote(json.dumps(request))} >&9; head -1 <&9;" for request in requests)
    return f"(exec 9<>/dev/tcp/127.0.0.1/{INSTALL_PORT}; {' '.join(sent)} {then})"


def test_a_sandbox_sees_only_what_it_was_served_and_can_write_none_of_it(
    begin, backend, awkward, name
):
    unpack = {"op": "unpack", "sha256": file_sha256(awkward), "python": "3.11", "magic": ""}
    run(first := begin(backend), f"pip install --no-compile {name}")
    assert run(begin(backend), asking(unpack, then=f"find {VIEW} -type f")) == ""
    file = f"{VIEW}/*/data/files/{name}/__init__.py"
    writes = (
        f"test -f {file} && ! chmod 0 {file} && ! tee {file} </dev/null && ! ln {file} /tmp/mine"
    )
    run(first, asking(unpack, then=writes))
    outside = {"op": "share", "target": "../../../..", "names": [name]}
    assert len(run(first, asking(unpack, outside)).splitlines()) == 1
    other = run(first, asking({**unpack, "magic": "00000000"}))
    assert (other, len(entries(awkward))) == ("", 1)


@pytest.mark.parametrize("setting", ["umask 077", "export PYTHONOPTIMIZE=1"])
def test_settings_that_change_the_files_leave_the_work_to_pip(
    begin, one_backend, awkward, name, setting
):
    assert run(begin(one_backend), f"{setting}; pip install -q {name} && {name}") == "ran 1\n"
    assert entries(awkward) == []


def test_a_wheel_that_reaches_outside_fails_as_it_does_with_plain_pip(
    begin, one_backend, index, name
):
    wheel = write_wheel(index, name, {f"../../{name}.py": ""})
    result = begin(one_backend).run(Bash(f"pip install {name}"), 120)
    assert result.exit_code == 1 and "trying to install outside" in result.output
    assert entries(wheel) == []


def test_pip_still_finds_another_platforms_wheels_when_it_is_asked_to(
    begin, one_backend, index, name
):
    write_wheel(index, name, {"a.py": ""}).rename(index / f"{name}-1.0-py3-none-win_amd64.whl")
    sandbox = begin(one_backend)
    assert "No matching distribution" in run(sandbox, f"! pip install {name}")
    run(sandbox, f"pip download --platform win_amd64 --no-deps {name} && ls *win_amd64.whl")


def test_pip_still_holds_a_wheel_to_the_hash_that_it_is_given(begin, one_backend, index, name):
    wheel, other = (write_wheel(index, name + n, {f"{name}{n}.py": ""}) for n in "ab")
    run(sandbox := begin(one_backend), f"pip download {name}b")

    def install(file):
        return f"echo {name}a==1.0 --hash=sha256:{file_sha256(file)} > r && pip install -r r"

    assert "DO NOT MATCH THE HASHES" in run(sandbox, f"! ({install(other)})")
    run(sandbox, f"{install(wheel)} && python -c 'import {name}a'")


def test_a_damaged_entry_is_made_again(begin, one_backend, awkward, name):
    run(begin(one_backend), f"pip install {name}")
    for damage in (lambda file: file.write_text("VALUE = 'wrong'"), os.remove):
        damage(entries(awkward)[0] / f"data/files/{name}/__init__.py")
        assert run(sandbox := begin(one_backend), f"pip install -q {name} && {name}") == "ran 1\n"
        assert came_from_the_store(sandbox, f"{SITE}/{name}/__init__.py", awkward)


@pytest.mark.slow
def test_a_kill_while_an_entry_is_made_leaves_none(begin, one_backend, index, name):
    files = {f"{name}/m{n}.py": "x = [n for n in range(9)]\n" * 300 for n in range(200)}
    wheel = write_wheel(index, name, {**files, f"{name}/__init__.py": ""})
    code = (
        "from tests.backends.test_installs import *\n"
        f"factory = SandboxFactory(SandboxOptions(sandbox='{one_backend}', network='registries'))\n"
        f"run(factory.start(tiny_task()), 'pip install {name}')"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT) as filling:
        # Unlike Path.glob, this passes over a folder that is deleted meanwhile.
        while not glob.glob(f"{cache('scratch')}/*/wheel-{file_sha256(wheel)}-*/data/files"):
            assert filling.poll() is None
            time.sleep(0.01)
        filling.send_signal(signal.SIGKILL)
    assert entries(wheel) == []
    sandbox = begin(one_backend)
    assert run(sandbox, f"pip install -q {name} && ls {SITE}/{name}/__pycache__ | wc -l") == "201\n"
    assert came_from_the_store(sandbox, f"{SITE}/{name}/__init__.py", wheel)


SETUP = """
import os, sys, uuid
from setuptools import Extension, setup
if "bdist_wheel" in sys.argv:
    with open("NAME_build.py", "w") as file:
        file.write("BUILD = %r" % (uuid.uuid4().hex + " marked" * os.path.exists("/marked")))
setup(name="NAME", version="1.0", py_modules=["NAME_build"], ext_modules=[Extension("NAME", ["a.c"])])
"""
EXTENSION = """#include <Python.h>
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "NAME"};
PyMODINIT_FUNC PyInit_NAME(void) { return PyModule_Create(&module); }
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "pip",
    [
        "pip install",
        pytest.param("pip install --no-build-isolation", marks=pytest.mark.full),
        pytest.param(
            "conda create -qn old python=3.7 && conda activate old && pip install",
            marks=pytest.mark.full,
        ),
    ],
)
def test_a_wheel_is_built_once_and_where_no_agent_has_been(begin, one_backend, index, name, pip):
    files = {"setup.py": SETUP, "a.c": EXTENSION, f"{name}_build.py": ""}
    write_sdist(index, name, {path: text.replace("NAME", name) for path, text in files.items()})
    show = f"python -c 'import {name}, {name}_build as b; print(b.BUILD)'"

    def built(before, task=None):
        output = run(begin(one_backend, task), f"touch /marked; {before}; {pip} {name} && {show}")
        assert re.search(rf"Building wheel for {name} \(.*\) ... done", output)
        return output.splitlines()[-1]

    first = built("true")
    assert built("cd /tmp; export OMP_NUM_THREADS=1") == first and "marked" not in first
    stand_ins = {"script": "touch made", "outputs": ["made"], "description": "It is there."}
    assert built("true", tiny_task(stand_ins=stand_ins)) == first
    assert "marked" in built("export CFLAGS=-O1")


def _lite_set_ups():
    tasks = {(task.repo.name, task.setup): task for task in open_suite("lite").tasks.values()}
    sampled = ("yake", "subword-nmt")
    for task in tasks.values():
        marks = [] if task.repo.name in sampled else [pytest.mark.full]
        yield pytest.param(task, id=task.id, marks=marks)


@pytest.mark.slow
@pytest.mark.parametrize("task", list(_lite_set_ups()))
def test_a_set_up_of_lite_leaves_the_same_files(begin, one_backend, task):
    surveys = []
    for fast in (True, False):
        with begin(one_backend, task, fast=fast) as sandbox:
            run(sandbox, f"bash -ec {shlex.quote(task.setup)}")
            surveys.append(survey(sandbox, "/"))
    found = [
        path for path in differing(*surveys) if not (LISTED.match(path) or RUN_HERE.match(path))
    ]
    # A compiler writes its temporary folder's name into what it makes, and RECORD has the hash.
    built = [path for path in found if BUILT_HERE.match(path) and all(path in s for s in surveys)]
    records = [path for path in found if path.endswith("/RECORD")][: len(built)]
    assert sorted(set(found) - {*built, *records}) == []
