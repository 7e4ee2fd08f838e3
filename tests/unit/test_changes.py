"""What resuming says and does about each kind of change. No image is built, so none is needed."""

import os
import shutil

import pytest
import yaml

from mlagentbench import InputError, run_study
from mlagentbench.grading.grader import VERSION
from mlagentbench.host.cache import content
from mlagentbench.records.base import digest
from mlagentbench.records.result import Run
from mlagentbench.runs.fingerprint import describe_run
from mlagentbench.runs.hashes import hashes_of, image_listing, released_hashes
from mlagentbench.runs.options import RunOptions
from mlagentbench.runs.plan import HostInfo, plan_run
from mlagentbench.runs.predictions import Predictions
from mlagentbench.runs.resuming import resumed
from mlagentbench.runs.writer import RunWriter
from mlagentbench.suites.open import open_suite
from tests.support import ROOT, make_agent

RELEASED = ROOT / "tests/released"


class Project:
    """A user's suite, agent and image, and a run of them in `out/agent`."""

    def __init__(self, folder):
        self.folder, self.run = folder, None
        ignored = shutil.ignore_patterns("run")
        shutil.copytree(RELEASED / "format-1", folder, ignore=ignored, dirs_exist_ok=True)
        make_agent(folder / "agent", "def run(episode): pass", "options: {rate: 1}\n")
        (folder / "image").mkdir()
        (folder / "image/image.yaml").write_text("base: default\nscript: setup.sh\n")
        (folder / "image/setup.sh").write_text("true\n")
        self.options = {
            "agent": str(folder / "agent"),
            "tasks": str(folder / "task.yaml"),
            "image": str(folder / "image"),
        }

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def plan(self, given=None, **options):
        asked = RunOptions(**self.options | options)
        return plan_run(asked, self.folder / "out/agent", open_suite(asked.tasks), given)

    def go(self, allow=False, release="0.2.0", grader=VERSION, **options):
        plan, image = self.plan(**options), self.options["image"]
        versions = {"mlagentbench": release, "grader": grader}
        images = {image: digest(image_listing(image))}
        host = HostInfo(backend="bwrap", versions=versions, images=images, unenforced=())
        asked, writer = describe_run(plan, host), RunWriter(plan.folder)
        self.run = resumed(plan, self.run, asked, allow_changes=allow) if self.run else asked
        writer.write_record(self.run, "run.json")
        writer.add_hashes(hashes_of(plan, asked))
        (plan.folder / "episodes").mkdir(exist_ok=True)
        return self.run

    def refusal(self, **keywords):
        with pytest.raises(InputError) as refused:
            self.go(**keywords)
        return str(refused.value).replace(f"{self.folder}/", "")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


REQUEST = "the task train has changed, in its request, inputs or repository"


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("image/setup.sh", "true", "false", "the image image has changed: image/setup.sh"),
        ("agent/agent.py", "pass", "return", "the agent's own files have changed: agent.py"),
        ("repo/fit.py", "import", "import  ", f"{REQUEST}: fit.py"),
        ("notes.txt", "\n", "!\n", f"{REQUEST}: the input notes.txt"),
        ("task.yaml", "Fit at", "Train at", f"{REQUEST}: instruction"),
        ("task.yaml", "times: 1", "times: 2", "in its checks, set-up or limits: expect"),
    ],
)
def test_a_changed_file_is_named_and_goes_on_only_if_that_is_allowed(project, file, old, new, said):
    first = project.go()
    project.edit(file, old, new)
    _, line, advice = project.refusal().splitlines()
    assert line.endswith(said)
    assert ("--allow-changes" in advice, "`regrade`" in advice) == (True, "checks" in said)
    run = project.go(allow=True)
    [earlier] = run.earlier_configurations
    assert len(earlier.changes) == 1
    assert all(value == getattr(first, key) for key, value in earlier if key != "changes")
    assert project.go() == run


def test_files_that_come_and_go_are_named_and_a_long_list_is_cut(project):
    project.go()
    (project.folder / "repo/fit.py").rename(project.folder / "repo" / os.fsdecode(b"a\xff.py"))
    assert ": a\ufffd.py (added), fit.py (removed)\n" in project.refusal()
    for number in range(2000):
        (project.folder / f"repo/{number}.txt").touch()
    assert "(added) and 1990 more\n" in project.refusal()
    assert len(project.go(allow=True).model_dump_json()) < 4000


def test_an_images_files_include_those_of_its_base(project):
    listed = image_listing(project.options["image"])
    assert {"images/default/image.yaml", "mlagentbench/sandbox/images/build.sh"} < listed.keys()


def test_another_release_needs_no_flag_and_is_recorded(project):
    project.go()
    [earlier] = project.go(release="0.3.0").earlier_configurations
    assert earlier.changes == ("mlagentbench was 0.2.0, and is now 0.3.0",)


def test_more_repeats_are_no_new_configuration(project):
    project.go()
    assert project.go(allow=True, repeats=3).configuration == 1


@pytest.mark.parametrize(
    "setting", [{"max_steps": 5}, {"agent": "nop"}, {"agent_options": {"rate": 2}}]
)
def test_the_flag_does_not_cover_a_setting(project, setting):
    project.go()
    project.edit("agent/agent.py", "pass", "return")
    assert "--allow-changes doesn't cover settings" in project.refusal(allow=True, **setting)


def test_the_flag_covers_an_option_that_the_agent_has_gained(project):
    project.go()
    project.edit("agent/agent.yaml", "rate: 1", "rate: 1, style: {short: true}")
    [earlier] = project.go(allow=True).earlier_configurations
    assert earlier.changes[1:] == ("the agent has gained the option style",)


def test_the_flag_does_not_cover_other_answers(project):
    first, second = (Predictions({("train", 1): text}, None).agent("mine") for text in "ab")
    project.go(given=first)
    assert "the answers have changed" in project.refusal(allow=True, given=second)


@pytest.mark.parametrize("keep_files", [False, True])
def test_the_flag_never_covers_another_grader(project, keep_files):
    project.go(keep_files=keep_files)
    said = project.refusal(allow=True, release="0.3.0", grader="99")
    assert f"the grader's version has changed, from {VERSION} to 99" in said
    assert said.endswith("finish the run with mlagentbench 0.2.0.")
    assert ("`mlagentbench regrade out/agent` first" in said) == keep_files
    project.run = project.run.model_copy(update={"regraded_by": "0.2.5"})
    assert project.refusal(allow=True, grader="99").endswith("with mlagentbench 0.2.5.")
    project.run = project.run.model_copy(update={"regrading": True})
    assert "part way through `regrade`" in project.refusal(allow=True)


@pytest.mark.parametrize("text", [None, "{", '{"listings": 3}'])
def test_a_run_resumes_without_its_hashes(project, text):
    project.go()
    file = project.folder / "out/agent/hashes.json"
    file.write_text(text) if text else file.unlink()
    project.edit("agent/agent.py", "pass", "return")
    assert "have changed (the run has no hashes of its files)" in project.refusal()
    assert project.go(allow=True).configuration == 2


def test_the_first_releases_built_in_files_are_known(project):
    run = Run.model_validate_json((RELEASED / "half-done/run/run.json").read_text())
    agent, image = run.settings.agent_digest, run.images["default"]
    assert agent not in released_hashes(project.plan(), run)
    known = released_hashes(project.plan(agent=str(content("agents") / "nop")), run)
    assert known[agent].keys() == {"agent.py", "agent.yaml"}
    assert "images/default/conda.sh" in known[image]


def test_a_dry_run_names_a_changed_image_without_building_it(project):
    project.go()
    (study := project.folder / "study.yaml").write_text(
        yaml.safe_dump(project.options | {"out": "out"})
    )
    assert run_study(study, dry_run=True).to_run == 1
    project.edit("image/setup.sh", "true", "false")
    with pytest.raises(InputError, match=r"image/setup\.sh\n.*--allow-changes"):
        run_study(study, dry_run=True)
    assert run_study(study, dry_run=True, allow_changes=True).to_run == 1


def test_a_dry_run_counts_what_is_left_of_the_first_releases_run(tmp_path):
    stored = shutil.copytree(RELEASED / "half-done/run", tmp_path / "out/agent") / "run.json"
    stored.write_text(stored.read_text().replace('"grader": "1"', f'"grader": "{VERSION}"'))
    fields = {
        "agent": str(RELEASED / "half-done/agent"),
        "tasks": str(RELEASED / "format-1/task.yaml"),
    }
    (study := tmp_path / "study.yaml").write_text(
        yaml.safe_dump(fields | {"out": "out", "repeats": 3, "network": "none"})
    )
    assert run_study(study, dry_run=True, allow_changes=True).to_run == 2
