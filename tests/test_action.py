"""The GitHub Action: its steps, run with bash on real repositories and event files."""

import html
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.github import ACTION, NO_COMMIT, Job, Server
from tests.support import ROOT, git

HOSTILE_BRANCH = "a/$(touch${IFS}pwned)`id`;'\"|&<b>#é"


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "server")
    server.add("ancient")
    server.add("old")
    return server


def act(server, event, until=None, **inputs):
    inputs = {name.replace("_", "-"): value for name, value in inputs.items()}
    return Job(server.checkout(event.ref), event, inputs).run(until)


def rows(job):
    cells = (re.findall(r"<td>(.*?)</td>", line) for line in job.summary.splitlines())
    return [[html.unescape(cell) for cell in row] for row in cells if row]


def named(job):
    assert "### sitdoc" in job.summary, job.log
    return {row[1] for row in rows(job)}


def branch_off(server, name="topic"):
    """Add `first` and `second` on a new branch, while main gains `theirs`."""
    server.git("checkout", "-b", name)
    server.add("first")
    head = server.add("second")
    server.git("checkout", "main")
    server.add("theirs")
    server.git("checkout", name)
    return head


def test_a_pull_request_from_a_fork_is_checked_for_its_own_changes(server):
    stale_base, head = server.git("rev-parse", "main"), branch_off(server)
    event = server.pull_request(head, stale_base=stale_base)
    server.git("branch", "-D", "topic")
    job = act(server, event)

    assert (job.status, named(job)) == (1, {"first", "second"})
    assert job.commands == [
        f"::error file={name}.py,line=1,title=sitdoc missing-doc::{name}: the function has no doc"
        for name in ("first", "second")
    ]
    assert job.outputs == {"changed": "false", "patch": "", "base": server.git("rev-parse", "main")}
    assert list(job.used) == ["actions/setup-python"]
    assert git("rev-parse", "--is-shallow-repository", cwd=job.workspace) == b"true\n"
    assert not git("status", "--porcelain", cwd=job.workspace)


def test_the_head_of_a_pull_request_is_traced_back_to_a_far_target(server):
    server.git("checkout", "-b", HOSTILE_BRANCH)
    fork_point = server.add("theirs")
    server.git("checkout", "--detach")
    server.add("first")
    for _ in range(40):
        head = server.commit({})
    server.git("checkout", HOSTILE_BRANCH)
    server.add("later")
    event = server.pull_request(head, target=HOSTILE_BRANCH)
    job = Job(server.checkout("refs/pull/1/head"), event, {}).run()
    assert (job.outputs["base"], named(job)) == (fork_point, {"first"})
    assert not list(job.workspace.rglob("pwned"))


def test_a_shortcut_through_history_does_not_hide_the_nearest_base(server):
    server.git("branch", "side")
    server.git("branch", "topic")
    nearest = server.add("theirs")
    server.git("checkout", "topic")
    server.git("merge", "--no-ff", "--message", "Catch up", "main")
    server.git("checkout", "side")
    server.commit({})
    server.git("checkout", "main")
    for _ in range(5):
        server.commit({})
    server.git("merge", "--no-ff", "--message", "Shortcut", "side")
    server.git("checkout", "topic")
    assert act(server, server.push(NO_COMMIT), until="base").outputs["base"] == nearest


def test_a_pull_request_that_is_not_checked_out_does_not_pass(server):
    event = server.pull_request(branch_off(server))
    event.name, event.ref = "pull_request_target", "refs/heads/main"
    job = act(server, event)
    assert job.status == 2
    assert "check out the pull request" in job.commands[0]


def test_a_push_covers_all_its_commits(server):
    before = server.git("rev-parse", "HEAD")
    server.add("first")
    server.add("second")
    assert named(act(server, server.push(before))) == {"first", "second"}


def test_a_documented_change_passes(server):
    before = server.git("rev-parse", "HEAD")
    server.commit({"new.py": 'def new():\n    """Do nothing."""\n'})
    job = act(server, server.push(before))
    assert (job.status, job.commands) == (0, [])
    assert "0 findings. 1 of 1 definition documented" in job.summary


def test_a_new_branch_is_compared_with_the_default_branch(server):
    branch_off(server, HOSTILE_BRANCH)
    assert named(act(server, server.push(NO_COMMIT))) == {"first", "second"}


def test_a_rebased_branch_does_not_answer_for_what_it_was_rebased_on(server):
    before = branch_off(server)
    server.git("rebase", "main")
    assert named(act(server, server.push(before, forced=True))) == {"first", "second"}


@pytest.mark.parametrize("is_kept", [True, False])
def test_a_force_push_to_the_default_branch(server, is_kept):
    before = server.add("dropped")
    server.git("reset", "--hard", "HEAD~")
    server.add("first")
    if not is_kept:
        server.git("reflog", "expire", "--expire=now", "--all")
        server.git("gc", "--prune=now")
    job = act(server, server.push(before, forced=True))
    assert named(job) == ({"first"} if is_kept else {"ancient", "old", "first"})


def test_a_merge_queue_is_compared_with_its_base(server):
    base = server.git("rev-parse", "HEAD")
    server.add("first")
    event = server.event("merge_group", merge_group={"base_sha": base})
    assert named(act(server, event)) == {"first"}


@pytest.mark.parametrize("case", ["first push", "orphan", "tag", "schedule", "asked"])
def test_everything_is_covered_where_there_is_no_base(server, case):
    server.git("tag", "v1")
    if case == "orphan":
        server.git("checkout", "--orphan", "alone")
        server.commit({})
    event = {
        "tag": server.event("push", "refs/tags/v1", before=NO_COMMIT),
        "schedule": server.event("schedule"),
        "asked": server.push(server.git("rev-parse", "HEAD")),
    }.get(case, server.push(NO_COMMIT))
    job = act(server, event, changed_only="false" if case == "asked" else "true")
    assert (job.outputs["base"], named(job)) == ("", {"ancient", "old"})


@pytest.mark.parametrize("base", ["v1", "origin/stable", "stable", "commit"])
def test_the_base_can_be_named(server, base):
    commit = server.git("rev-parse", "HEAD")
    server.git("tag", "--annotate", "--message", "One", "v1")
    server.git("branch", "stable")
    server.add("first")
    job = act(server, server.event("schedule"), until="base", base=base.replace("commit", commit))
    assert job.outputs["base"] == commit


@pytest.mark.parametrize("shallow", [True, False])
def test_only_a_shallow_checkout_needs_its_origin(server, shallow):
    event = server.pull_request(branch_off(server))
    workspace = server.checkout(event.ref, shallow)
    shutil.rmtree(server.folder)
    job = Job(workspace, event, {}).run()
    if shallow:
        assert (job.status, job.summary) == (2, "")
        assert "fetch-depth: 0" in job.commands[0]
    else:
        assert named(job) == {"first", "second"}


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"base": "--upload-pack=touch pwned"}, "is not a branch, a tag or a commit"),
        ({"base": "$(touch pwned)\n::warning::x"}, "is not a branch, a tag or a commit"),
        ({"changed_only": "maybe"}, "`changed-only` must be one of true, false"),
        ({"args": "--exclude 'open"}, "`args` cannot be read"),
        ({"args": "--nonsense; touch pwned"}, "No such option"),
        ({"paths": "--help"}, "--help: no such file"),
        ({"paths": "$(touch pwned)"}, "$(touch pwned): no such file"),
        ({"mode": "docs", "args": "--no-model", "out": ".."}, "must be inside the repository"),
    ],
)
def test_a_bad_input_fails_with_its_cause(server, inputs, message):
    job = act(server, server.event("workflow_dispatch"), **inputs)
    assert job.status == 2
    assert message in job.log
    assert [command.split("::")[1] for command in job.commands] == ["error title=sitdoc"]
    assert not list(server.folder.parent.rglob("pwned"))


def test_file_names_stay_text_and_the_checkout_is_never_imported(server):
    before = server.git("rev-parse", "HEAD")
    odd = ["::warning::a.py", "b ##[warning]c.py", "d\n\n::notice::e,%0A.py", "<i>[é](x)|`.py"]
    modules = ["sitdoc/__init__.py", "sitdoc/__main__.py", "runner.py", "json.py", "typer.py"]
    files = dict.fromkeys(odd, "def f():\n    pass\n") | {"::debug::.py": "def broken(:\n"}
    server.commit(files | dict.fromkeys(modules, "open('pwned', 'w')\n"))
    event = server.push(before)
    job = Job(server.checkout(event.ref), event, {}, env={"PYTHONPATH": "."}).run()

    assert job.status == 2
    assert [command.split(" ")[0] for command in job.commands] == ["::error"] * 5
    places = {f"{name}:1".replace("\n", "\\n") for name in files}
    assert {row[0] for row in rows(job)} == places
    assert "<i>" not in job.summary
    assert not (job.workspace / "pwned").exists()


def test_paths_arguments_and_a_working_directory_are_honoured(server):
    code = "def _f():\n    pass\n"
    server.commit({f"app/{name}.py": code for name in ("a b/one", "-two", "three", "a b/not me")})
    inputs = {"paths": "a b\n\n-two.py\n", "args": "--all --exclude 'not me.py' --fail-under 0"}
    job = act(server, server.event("schedule"), working_directory="app", **inputs)
    assert job.status == 0
    assert [command.partition(",")[0] for command in job.commands] == [
        "::warning file=app/a b/one.py",
        "::warning file=app/-two.py",
    ]


def test_a_list_too_long_for_the_summary_is_whole_in_the_log(server):
    names = [f"{'long' * 100}_{number}" for number in range(2400)]
    server.commit({"many.py": "".join(f"def {name}():\n    pass\n" for name in names)})
    job = act(server, server.event("schedule"), paths="many.py")
    assert 900_000 < len(job.summary.encode()) < 2**20
    assert f"{len(names) - len(rows(job))} more rows" in job.summary
    assert f"many.py:4799  {names[-1]}" in job.log


def assert_patch_makes_the_workspace(server, job, name, files):
    upload = job.used["actions/upload-artifact"]
    assert (job.outputs["changed"], upload) == (
        "true",
        {"name": name, "path": job.outputs["patch"]},
    )
    server.git("apply", "--index", "--whitespace=nowarn", upload["path"])
    changed = server.git("diff", "--cached", "--name-only", "-z").split("\0")[:-1]
    assert set(changed) >= set(files)
    for file in changed:
        assert (server.folder / file).read_bytes() == (job.workspace / file).read_bytes()
    assert not git("diff", "--cached", cwd=job.workspace)
    return changed


def test_annotate_uploads_its_own_changes_even_if_a_file_fails(server):
    server.git("checkout", "--detach")
    code = "def add(a, b):\r\n    return a + b\r\n"
    event = server.pull_request(server.commit({"src/é x.py": code, "src/bad.py": "def (:\n"}))
    workspace = server.checkout(event.ref)
    (workspace / "left by an earlier step").touch()
    inputs = {"mode": "annotate", "model": "base", "args": "--min-confidence 0 --summary-only"}
    job = Job(workspace, event, inputs | {"working-directory": "src"}).run()

    assert job.status == 2
    files = ["src/é x.py"]
    assert assert_patch_makes_the_workspace(server, job, "sitdoc-annotate", files) == files
    assert [row[:3] for row in rows(job)] == [
        ["é x.py:1", "add", "written"],
        ["bad.py:1", "", "error"],
    ]
    assert [command.partition(",")[0] for command in job.commands] == [
        "::notice file=src/é x.py",
        "::error file=src/bad.py",
    ]
    assert "actions/cache/save" not in job.used


@pytest.mark.parametrize("cache_hit", [False, True])
def test_the_model_is_saved_once_from_the_default_branch(server, cache_hit):
    before = server.git("rev-parse", "HEAD")
    server.commit({"README": "Nothing to document.", "sitdoc.toml": 'model = "base"'})
    event = server.push(before)
    job = Job(server.checkout(event.ref), event, {"mode": "annotate"}, cache_hit=cache_hit).run()

    assert (job.status, job.outputs["changed"], job.output("model", "name")) == (0, "false", "base")
    assert "actions/upload-artifact" not in job.used
    restored = job.used["actions/cache/restore"]
    assert re.fullmatch(r"sitdoc-model-\w+", restored["key"])
    assert job.used.get("actions/cache/save") == (None if cache_hit else restored)


def test_docs_uploads_new_pages_even_where_git_ignores_them(server):
    server.commit({".gitignore": "site/\n"})
    inputs = {"mode": "docs", "args": "--no-model", "out": "site", "artifact-name": "pages"}
    job = Job(server.checkout("refs/heads/main"), server.push(NO_COMMIT), inputs).run()
    assert job.status == 0, job.log
    changed = assert_patch_makes_the_workspace(server, job, "pages", ["site/index.md"])
    assert [name for (name,) in rows(job)] == changed

    again = Job(job.workspace, job.event, inputs).run()
    assert (again.status, again.outputs["changed"]) == (0, "false")


def wheel(folder, name, version, *requirements):
    folder.mkdir(parents=True, exist_ok=True)
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"]
    metadata += [f"Requires-Dist: {each}\n" for each in requirements]
    info = {"METADATA": "".join(metadata), "RECORD": ""}
    info["WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for file, text in info.items():
            archive.writestr(f"{name}-{version}.dist-info/{file}", text)
    (folder / "index.html").write_text(
        "".join(f'<a href="{each.name}">{each.name}</a>' for each in folder.glob("*.whl"))
    )
    return path


@pytest.mark.parametrize(
    ("inputs", "cpu_index", "torch"),
    [
        ({"mode": "check"}, "cpu", None),
        ({"mode": "docs", "args": "--no-model"}, "cpu", None),
        ({"mode": "annotate"}, "cpu", "torch-2.13.0+cpu"),
        ({"mode": "docs"}, "out of reach", "torch-2.13.0"),
    ],
)
def test_install_takes_torch_only_for_the_model(server, tmp_path, inputs, cpu_index, torch):
    """Runs the real step and pip, on a project and indexes whose packages are empty."""
    project, requirements = tmp_path / "project", ["torch>=2.13", "torchlight>=1"]
    shutil.copytree(ROOT / "action", project / "action")
    built = wheel(project, "sitdoc", "1", *requirements)
    (project / "pyproject.toml").write_text(
        f"project.dependencies = {requirements}\n"
        "build-system = { requires = [], build-backend = 'backend', backend-path = ['.'] }"
    )
    (project / "backend.py").write_text(
        "import shutil\n"
        "def build_wheel(folder, *others):\n"
        f"    shutil.copy({built.name!r}, folder)\n"
        f"    return {built.name!r}\n"
    )
    for name, version in [("torch", "2.13.0"), ("torch", "2.14.0"), ("torchlight", "1")]:
        wheel(tmp_path / "pypi" / name, name, version)
    wheel(tmp_path / "cpu" / "torch", "torch", "2.13.0+cpu")

    env = {"PIP_INDEX_URL": (tmp_path / "pypi").as_uri(), "PIP_CONFIG_FILE": os.devnull}
    env |= {"PIP_FIND_LINKS": "", "PIP_EXTRA_INDEX_URL": "", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    inputs = inputs | {"torch-index": (tmp_path / cpu_index).as_uri()}
    job = Job(server.folder, server.event("schedule"), inputs, project, env=env).run("install")

    assert job.status == 0, job.log
    environment = Path(job.output("install", "python")).parent.parent
    installed = {each.stem for each in environment.rglob("*.dist-info")}
    assert installed == {"sitdoc-1", "torchlight-1", torch} - {None}
    assert job.output("install", "needs-model") == ("true" if torch else "false")


def test_an_unknown_mode_fails_before_anything_is_installed(server):
    job = Job(server.folder, server.event("schedule"), {"mode": "fix"}, ROOT).run()
    assert job.status == 2
    assert job.commands == [
        "::error title=sitdoc::`mode` must be one of check, annotate, docs, not 'fix'"
    ]


def test_every_file_names_the_torch_that_the_tests_run_on():
    setup = (ROOT / "scripts/setup.sh").read_text()
    (tested,) = re.findall(r"torch==([\d.]+)", setup)
    pinning = ["action/install.py", ".github/workflows/test.yml", "README.md", "docs/*.md"]
    for pattern in pinning:
        text = "".join(file.read_text("utf-8") for file in ROOT.glob(pattern))
        assert set(re.findall(r"torch(?:==| )(\d+\.\d+\.\d+)", text)) == {tested}, pattern
    assert f'"torch>={tested.rpartition(".")[0]}"' in (ROOT / "pyproject.toml").read_text()
    assert ACTION["inputs"]["torch-index"]["default"] in setup


def test_no_expression_is_pasted_into_a_script_and_no_token_is_used():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]
    assert not re.search(r"token|secrets\.", (ROOT / "action.yml").read_text())


def test_actionlint_accepts_the_examples_and_the_steps(tmp_path):
    # It passes over scripts in silence if it cannot find shellcheck.
    assert shutil.which("shellcheck")
    git("init", cwd=tmp_path)
    shutil.copy(ROOT / "action.yml", tmp_path)
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    # It checks the inputs and outputs of a local action only.
    for example in (ROOT / "examples/workflows").iterdir():
        text = example.read_text()
        assert yaml.safe_load(text)["permissions"] == {"contents": "read"}
        (workflows / example.name).write_text(text.replace("OWNER/sitdoc@VERSION", "./"))

    # It does not read a composite action's steps, so they become those of a workflow.
    inputs = {name: each | {"type": "string"} for name, each in ACTION["inputs"].items()}
    outputs = {name: each["value"] for name, each in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (workflows / "steps.yml").write_text(yaml.safe_dump(workflow))

    files = [*workflows.iterdir(), *(ROOT / "examples/workflows").iterdir()]
    files += (ROOT / ".github/workflows").iterdir()
    run = subprocess.run(["actionlint", *files], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stdout + run.stderr) == (0, "")
