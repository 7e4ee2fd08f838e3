import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from mlagentbench import InputError
from mlagentbench.records.errors import DownloadError
from mlagentbench.tasks import git as cloning
from mlagentbench.tasks.sources import Checkouts
from tests.support import commit, git, tiny_task
from tests.support.servers import Response, serve


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MLAGENTBENCH_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def unreachable():
    """An address that fails the test if it is used."""
    asked = []
    with serve(lambda request: asked.append(request) or Response(status=404)) as url:
        yield f"{url}/owner/outer"
    assert not asked


@pytest.fixture
def nested(tmp_path):
    """outer holds middle, which holds inner. Each has a later commit than the pinned one."""
    pinned = below = None
    for name in ("inner", "middle", "outer"):
        folder, files = tmp_path / "clones" / name, {f"{name}.py": "pinned"}
        if below:
            files[".gitmodules"] = f'[submodule "x"]\npath = lib/{below}\nurl = ../{below}\n'
        pinned = commit(folder, files, {f"lib/{below}": pinned} if below else {})
        commit(folder, {f"{name}.py": "later"})
        below = name
    return pinned


def task(url, pinned):
    return tiny_task(repo={"name": "outer", "git": str(url), "commit": pinned})


@pytest.mark.parametrize("mirrored", [False, True])
def test_submodules_come_at_their_pinned_commits_alone(nested, tmp_path, unreachable, mirrored):
    mirrors = [tmp_path / "clones"] * mirrored
    tree = check_out(
        task(unreachable if mirrored else tmp_path / "clones/outer", nested), mirrors
    ).tree
    for folder in (tree, tree / "lib/middle", tree / "lib/middle/lib/inner"):
        assert [file.read_text() for file in folder.glob("*.py")] == ["pinned"]
        assert git(folder, "cat-file", "--batch-all-objects", "--batch-check").count("commit") == 1
        assert git(folder, "status", "--short") == ""
    assert not any(
        str(tmp_path).encode() in file.read_bytes() for file in tree.rglob("*") if file.is_file()
    )


def check_out(task, mirrors=()):
    return Checkouts(mirrors).of(task)


def test_parallel_workers_clone_once(nested, tmp_path, monkeypatch):
    cloned, clone = [], cloning.clone
    monkeypatch.setattr(
        cloning, "clone", lambda url, *rest: cloned.append(url) or clone(url, *rest)
    )
    with ThreadPoolExecutor(8) as pool:
        checkouts = set(pool.map(check_out, [task(tmp_path / "clones/outer", nested)] * 8))
    assert (len(checkouts), len(cloned)) == (1, 3)


def test_what_a_mirror_lacks_is_named_and_never_cached_as_whole(
    nested, tmp_path, unreachable, capsys
):
    partial = shutil.copytree(tmp_path / "clones/outer", tmp_path / "partial")
    blob = git(partial, "rev-parse", f"{nested}:outer.py")
    (partial / ".git/objects" / blob[:2] / blob[2:]).unlink()
    gappy = check_out(task(unreachable, nested), [partial])
    assert "outer.py, lib/middle" in capsys.readouterr().err
    whole = check_out(task(unreachable, nested), [tmp_path / "clones"])
    assert [(one.tree / "outer.py").exists() for one in (gappy, whole)] == [False, True]
    assert gappy.digest != whole.digest


def test_a_mirror_without_the_commit_is_bad_input(nested, tmp_path, unreachable):
    with pytest.raises(InputError, match=f"no clone has the commit {nested}"):
        check_out(task(unreachable, nested), [tmp_path / "clones/inner"])
    with pytest.raises(InputError, match="not a git clone"):
        Checkouts([tmp_path / "nowhere"])


def test_a_failed_fetch_names_the_remedy():
    with (
        serve(lambda _: Response(status=404)) as url,
        pytest.raises(DownloadError, match="--repo-mirror"),
    ):
        check_out(task(f"{url}/gone", "a" * 40))


def test_a_remote_repository_cannot_name_the_hosts_as_a_submodule(tmp_path, unreachable):
    secret = commit(tmp_path / "secret", {"key": "private"})
    listed = f'[submodule "x"]\npath = x\nurl = {tmp_path}/secret\n'
    pinned = commit(tmp_path / "outer", {".gitmodules": listed}, {"x": secret})
    with pytest.raises(DownloadError, match="is a local path"):
        check_out(task(unreachable, pinned), [tmp_path / "outer"])


@pytest.mark.parametrize("mirrored", [False, True])
def test_only_the_tags_of_the_pinned_commit_come(tmp_path, unreachable, mirrored):
    folder = tmp_path / "outer"
    commit(folder, {"a.py": "earlier"})
    git(folder, "tag", "--message", "Earlier", "v1")
    pinned = commit(folder, {"a.py": "pinned"})
    git(folder, "tag", "--message", "Pinned", "v2")
    git(folder, "tag", "--message", "A tag of a tag", "signed/v2", "v2")
    git(folder, "tag", "léger")
    commit(folder, {"a.py": "later"})
    git(folder, "tag", "--message", "Later", "v3")
    git(folder, "tag", "latest")
    tree = check_out(task(unreachable if mirrored else folder, pinned), [folder] * mirrored).tree
    assert git(tree, "tag").split() == ["léger", "signed/v2", "v2"]
    kinds = git(tree, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    assert sorted(kinds.split()) == ["blob", "commit", "tag", "tag", "tree"]
    assert git(tree, "fsck") == ""


def test_checkouts_with_the_same_files_share_a_digest_and_not_a_key(tmp_path):
    folder, fork = tmp_path / "outer", tmp_path / "fork"
    first = commit(folder, {"a.py": "same"})
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Nothing")
    git(shutil.copytree(folder, fork), "tag", "v1", first)
    tasks = [
        tiny_task(repo={"name": "outer", "path": folder}),
        task(folder, git(folder, "rev-parse", "HEAD")),
        task(folder, first),
        task(fork, first),
    ]
    (tmp_path / "data.csv").write_text("1")
    for inputs in ({}, {"data.csv": tmp_path / "data.csv"}):
        checkouts = [check_out(one.model_copy(update={"inputs": inputs})) for one in tasks]
        assert len({(one.digest, one.files_digest) for one in checkouts}) == 1
        assert len({one.key for one in checkouts}) == 4
        assert [(one.tree / ".git").exists() for one in checkouts] == [False, True, True, True]


def test_a_second_clone_of_a_commit_has_the_same_key(nested, tmp_path, unreachable):
    fetched = check_out(task(tmp_path / "clones/outer", nested))
    copied = check_out(task(unreachable, nested), [tmp_path / "clones"])
    assert fetched.tree != copied.tree
    assert fetched.key == copied.key


def test_what_is_added_to_a_mirror_reaches_the_next_checkout(tmp_path, unreachable):
    folder = tmp_path / "outer"
    pinned = task(unreachable, commit(folder, {"a.py": "pinned"}))
    blob = git(folder, "rev-parse", "HEAD:a.py")
    (folder / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert not (check_out(pinned, [folder]).tree / "a.py").exists()
    git(folder, "hash-object", "-w", "a.py")
    assert (check_out(pinned, [folder]).tree / "a.py").exists()
    git(folder, "tag", "v1")
    assert git(check_out(pinned, [folder]).tree, "tag") == "v1"


def test_the_order_of_inputs_that_overlap_is_kept(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.csv").write_text("the folder's")
    (tmp_path / "a.csv").write_text("its own")
    inputs = [("data", tmp_path / "data"), ("data/a.csv", tmp_path / "a.csv")]
    trees = [check_out(tiny_task(inputs=dict(order))).tree for order in (inputs, inputs[::-1])]
    assert [(tree / "data/a.csv").read_text() for tree in trees] == ["its own", "the folder's"]
