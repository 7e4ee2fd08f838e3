import hashlib
import io
import tarfile

import pytest

from mlagentbench import InputError
from mlagentbench.tasks.sources import Checkouts
from tests.support import TINY, tiny_task
from tests.support.made import make_run
from tests.support.servers import Response, serve


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MLAGENTBENCH_CACHE", str(tmp_path / "cache"))


def archive(*members):
    """Each member is a name with a file's bytes, or with a link's target as text."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        for name, content in members:
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname = tarfile.SYMTYPE, content
                tar.addfile(info)
            else:
                info.size = len(content)
                tar.addfile(info, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def index(monkeypatch):
    """Serves `files["sdist"]` as demo 1.0, and lists the paths asked for."""
    files, asked = {}, []

    def answer(request):
        asked.append(request.path)
        return Response(
            files["sdist"] if request.path.endswith(".gz") else '<a href="/demo-1.0.tar.gz">x</a>'
        )

    with serve(answer) as url:
        monkeypatch.setenv("PIP_INDEX_URL", url)
        yield files, asked


def from_index(sdist):
    return tiny_task(
        repo={"name": "demo", "pypi": "demo==1.0", "sha256": hashlib.sha256(sdist).hexdigest()}
    )


def test_a_source_distribution_is_downloaded_once_and_never_built(index, tmp_path):
    files, asked = index
    files["sdist"] = archive(("demo-1.0/setup.py", f"open('{tmp_path}/built', 'w')".encode()))
    for _ in range(2):
        assert (Checkouts().of(from_index(files["sdist"])).tree / "setup.py").exists()
    assert asked == ["/demo/", "/demo-1.0.tar.gz"]
    assert not (tmp_path / "built").exists()


def test_a_wrong_hash_is_refused(index):
    index[0]["sdist"] = archive(("demo-1.0/a", b"swapped"))
    with pytest.raises(InputError, match="has sha256"):
        Checkouts().of(from_index(b"the original"))


def test_an_archive_cannot_write_outside_its_folder(index, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    index[0]["sdist"] = sdist = archive(
        ("demo/link", str(outside)),
        ("demo/link/through", b"x"),
        ("demo/up", "../" * 20 + str(outside)),
        ("demo/up/relative", b"x"),
        ("../" * 20 + f"{outside}/dots", b"x"),
        (f"{outside}/absolute", b"x"),
        ("demo/file", f"{outside}/replaced"),
        ("demo/file", b"x"),
    )
    Checkouts().of(from_index(sdist))
    assert not list(outside.iterdir())


def test_a_local_repository_is_shown_without_its_answers(tmp_path):
    repo = tmp_path / "repo"
    for name in (
        ".git/HEAD",
        ".env",
        "runs/a/run.json",
        "runs/a/episodes/run.sh",
        "config.yaml",
        "train.py",
    ):
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_text("lr: 1")
    (repo / "suite.yaml").write_bytes(TINY.read_bytes())
    task = tiny_task(repo={"name": "demo", "path": repo}, inputs={"data/in.txt": repo / "train.py"})
    first = Checkouts().of(task)
    files = {str(path.relative_to(first.tree)) for path in first.tree.rglob("*") if path.is_file()}
    assert files == {"config.yaml", "train.py", "data/in.txt"}
    make_run(repo / "new/study/arm", {"t-1": "."})
    (repo / "study.yaml").write_text("tasks: suite.yaml\nagents: [nop]")
    (repo / "report.html").write_text("<title>lite · mlagentbench</title>")
    assert Checkouts().of(task).files_digest == first.files_digest
    (repo / "config.yaml").write_text("lr: 2")
    assert Checkouts().of(task).digest != first.digest
