"""Whatever goes wrong, each file is whole, the cause is named, and a rerun finishes the job."""

import errno
import fcntl
import gc
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from benchmarks.faults import measure
from sitdoc import atomic
from sitdoc.atomic import clear_leftovers, temporary_in
from tests.faults import COMMANDS, Run, Scene, before_rename, limit_files, unprivileged
from tests.support import StandIn

pytestmark = pytest.mark.linux

SAVED = b'def saved():\n    """Do it."""\n'


@pytest.fixture(scope="module")
def rehearsed(tmp_path_factory):
    scenes = {name: Scene.of(name, tmp_path_factory.mktemp(name)) for name in COMMANDS}
    for scene in scenes.values():
        scene.old, scene.new = scene.rehearse()
    return scenes


@pytest.fixture(params=COMMANDS)
def scene(request, rehearsed):
    scene = rehearsed[request.param]
    scene.restore(scene.old)
    return scene


def only(*commands):
    return pytest.mark.parametrize("scene", commands, indirect=True)


def at_rename(number, action, *arguments):
    return partial(before_rename, number, partial(action, *arguments))


def send(number, target):
    signal.raise_signal(number)


def refuse(target):
    raise PermissionError(errno.EACCES, "Access is denied")


def assert_recovers(scene):
    assert scene.faults(scene.old, scene.new) == ([], [])
    status, messages = Run(scene).wait()
    assert status == 0, messages
    assert scene.files() == scene.new


def assert_fails(scene, cause, *faults, **options):
    status, messages = Run(scene, *faults, **options).wait()
    assert status == 2 and cause in messages and "Traceback" not in messages, messages
    return messages


@pytest.mark.parametrize(
    ("number", "cause"),
    [
        (signal.SIGINT, "Interrupted."),
        (signal.SIGTERM, "Ended by SIGTERM."),
        (signal.SIGHUP, "Ended by SIGHUP."),
    ],
)
def test_a_signal_in_the_middle_of_a_write(scene, number, cause):
    status, messages = Run(scene, at_rename(2, send, number)).wait()
    assert status == 128 + number and messages.count(cause) == 1
    assert scene.files() not in (scene.old, scene.new)
    assert_recovers(scene)


class Wrapping(StandIn):
    """As tree-sitter does with a signal that comes while it compiles a query."""

    def prepare(self):
        try:
            signal.raise_signal(signal.SIGTERM)
        except BaseException as error:
            raise ValueError("regular expression error") from error


@only("annotate")
def test_a_signal_that_a_library_disguises_is_still_named(scene):
    count = "0 written, 0 withheld, 0 skipped."
    assert Run(scene, model=Wrapping).wait() == (143, f"Ended by SIGTERM. {count}\n")


def after_exit(number):
    """Send a signal once the command has ended, as the interpreter starts to shut down."""
    gc.freeze = partial(signal.raise_signal, number)


@only("fetch")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_finished_run_keeps_its_status(scene, number):
    assert Run(scene, partial(after_exit, number)).wait()[0] == 0


def on_opening(name, number):
    def hook(event, arguments):
        if event == "open" and str(arguments[0]).endswith(name):
            signal.raise_signal(number)

    sys.addaudithook(hook)


@only("annotate")
def test_a_halted_check_claims_no_coverage(scene):
    run = Run(scene, partial(on_opening, "m1.py", signal.SIGTERM), arguments=["check"])
    assert run.wait() == (143, "Ended by SIGTERM.\n")


def ignore_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_IGN)


@only("annotate")
def test_nohup_holds(scene):
    assert Run(scene, ignore_hangups, at_rename(1, send, signal.SIGHUP)).wait()[0] == 0


def test_the_next_run_clears_what_sigkill_left(scene):
    assert Run(scene, at_rename(2, send, signal.SIGKILL)).wait()[0] == -signal.SIGKILL
    damaged, litter = scene.faults(scene.old, scene.new)
    assert not damaged and len(litter) == 1
    assert Run(scene).wait()[0] == 0
    assert scene.files() == scene.new


def test_only_a_dead_runs_temporary_file_is_cleared(tmp_path, monkeypatch):
    monkeypatch.setattr("sitdoc.atomic._PATIENCE", 0.05)
    (theirs := tmp_path / ".notes.sitdoc-tmp").touch()
    with temporary_in(tmp_path) as live:
        clear_leftovers(tmp_path)
        assert live.exists()
    live.touch()
    clear_leftovers(tmp_path)
    assert list(tmp_path.iterdir()) == [theirs]


def test_signals_at_random_times(tmp_path):
    for counts in measure(6, seed=0, folder=tmp_path, files=3).values():
        assert not any(
            counts[fault] for fault in ("Damaged", "No cause", "Litter", "Rerun differs")
        )


def test_a_full_disk(scene):
    messages = assert_fails(
        scene, "could not be written: File too large", partial(limit_files, 500)
    )
    assert "cannot keep this run's drafts" in messages or "fetch" in scene.arguments
    assert_recovers(scene)


def test_a_refused_replace(scene):
    assert_fails(scene, "could not be written: Access is denied", at_rename(None, refuse))
    assert_recovers(scene)


def test_a_read_only_folder(scene):
    scene.out.mkdir(exist_ok=True)
    scene.out.chmod(0o555)
    try:
        assert_fails(scene, "denied" if "fetch" in scene.arguments else "read-only", unprivileged)
    finally:
        scene.out.chmod(0o755)
    assert_recovers(scene)


@pytest.mark.parametrize(
    ("scene", "name", "mode", "cause"),
    [
        ("annotate", "m1.py", 0o444, "m1.py: left alone, because it is read-only"),
        ("annotate", "m1.py", 0o464, "m1.py: left alone, because it is read-only"),
        ("annotate", "m1.py", 0o000, "m1.py: cannot be read: Permission denied"),
        ("hook", "m1.py", 0o444, "m1.py: left alone, because it is read-only"),
        ("docs", "m1.md", 0o444, "m1.md: left alone, because it is read-only"),
        ("docs", "m0.md", 0o444, "m0.md: left alone, because it is read-only"),
    ],
    indirect=["scene"],
)
def test_a_forbidden_file_holds_up_no_other(scene, name, mode, cause):
    file, other = scene.out / name, scene.out / f"m2{name[2:]}"
    file.chmod(mode)
    try:
        assert_fails(scene, cause, unprivileged)
    finally:
        file.chmod(0o644)
    assert (file.read_bytes(), other.read_bytes()) == (scene.old[file], scene.new[other])
    assert_recovers(scene)


def test_runs_at_once_all_do_the_same_work(scene):
    ends = [run.wait() for run in [Run(scene) for _ in range(3)]]
    assert [status for status, _ in ends] == [0, 0, 0], ends
    assert scene.files() == scene.new


def is_locked(target):
    with pytest.raises(BlockingIOError):
        fcntl.flock(os.open(target.parent, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_no_other_run_can_write_between_the_check_and_the_replace(scene):
    assert Run(scene, at_rename(None, is_locked)).wait()[0] == 0


@only("annotate")
def test_another_programs_lock_on_the_folder_only_delays_a_run(scene):
    command = ["annotate", "--inplace", "m0.py"]
    handle = os.open(scene.root, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        assert Run(scene, impatient, arguments=command).wait()[0] == 0
    finally:
        os.close(handle)
    assert (scene.root / "m0.py").read_bytes() == scene.new[scene.root / "m0.py"]


def test_a_lock_that_stays_is_waited_for_once(tmp_path, monkeypatch):
    monkeypatch.setattr(atomic, "_PATIENCE", 0.01)
    with temporary_in(tmp_path):
        assert atomic.create_file(tmp_path / "a", Path.touch)
        monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("it waited again"))
        assert atomic.create_file(tmp_path / "b", Path.touch)


def impatient():
    atomic._PATIENCE = 0.05


class Saving(StandIn):
    """An editor saves a file while the model is at work."""

    def __init__(self, file, content=SAVED):
        super().__init__()
        self.save = partial(file.write_bytes, content)

    def draft(self, requests):
        self.save()
        return super().draft(requests)


@pytest.mark.parametrize(
    ("scene", "name"),
    [("annotate", "m1.py"), ("hook", "m1.py"), *(("docs", f"m{n}.md") for n in (0, 1, 3))],
    indirect=["scene"],
)
def test_a_file_saved_during_the_run_wins(scene, name):
    file = scene.out / name
    assert_fails(scene, f"{name}: left alone, because it changed", model=partial(Saving, file))
    assert scene.faults(scene.old, scene.new) == ([file], [])
    assert file.read_bytes() == SAVED


class SavingEarly(Saving):
    """It saves when the model is first looked at, which is after `docs` has read the sources."""

    def __getattribute__(self, name):
        if name == "trust":
            self.save()
        return super().__getattribute__(name)


@only("docs")
@pytest.mark.parametrize("start", [b"\n\n", b"def broken(:\n"])
def test_a_source_saved_during_docs_is_summarized_by_the_next_run(scene, start):
    file = scene.root / "m2.py"
    assert_fails(scene, "m2.py", model=partial(SavingEarly, file, start + scene.old[file]))
    file.write_bytes(scene.old[file])
    assert Run(scene).wait()[0] == 0
    assert scene.files() == scene.new


@pytest.mark.parametrize(
    ("scene", "name"),
    [("annotate", "m1.py"), ("hook", "m1.py"), ("docs", "m1.md")],
    indirect=["scene"],
)
def test_a_hard_linked_file_is_reported_and_left_alone(scene, name):
    file, twin = scene.out / name, scene.root.with_name("twin")
    twin.hardlink_to(file)
    try:
        assert_fails(scene, f"{name}: left alone, because replacing it would break its hard links")
        assert file.samefile(twin) and file.read_bytes() == scene.old[file]
    finally:
        twin.unlink()


@pytest.mark.parametrize(
    ("scene", "name", "report"),
    [
        ("annotate", "m1.py", "m1.py: passed over, because it links out of the project"),
        ("docs", "m1.md", "m1.md: left alone"),
        ("docs", ".sitdoc.json", ".sitdoc.json is a link"),
        ("fetch", "config.json", "config.json exists and differs"),
    ],
    indirect=["scene"],
)
def test_a_link_out_of_the_project_is_reported_and_left_alone(scene, name, report):
    link, outside = scene.out / name, scene.root.with_name("outside.py")
    outside.write_bytes(content := scene.old.get(link, b"theirs"))
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(outside)
    try:
        assert report in Run(scene).wait()[1]
        assert link.is_symlink() and outside.read_bytes() == content
    finally:
        link.unlink()


@only("annotate")
def test_a_report_that_cannot_be_saved_is_named(scene):
    arguments = [*scene.arguments, "--report", "/dev/full"]
    assert_fails(scene, "--report cannot write /dev/full: No space", arguments=arguments)
    assert scene.files() == scene.new


def close_pipe(descriptor):
    reader, writer = os.pipe()
    os.close(reader)
    os.dup2(writer, descriptor)


def fill(descriptor):
    os.dup2(os.open("/dev/full", os.O_WRONLY), descriptor)


@pytest.mark.parametrize("fault", [close_pipe, fill])
def test_the_work_is_done_even_if_no_message_can_be_given(scene, fault):
    assert Run(scene, partial(fault, 2)).wait()[0] == 0
    assert scene.files() == scene.new


@only("docs")
def test_a_closed_pipe_costs_no_page(scene):
    assert Run(scene, partial(close_pipe, 1)).wait() == (141, "The output was closed.\n")
    assert scene.files() == scene.new


@only("annotate")
@pytest.mark.parametrize(
    ("line", "status", "last"),
    [
        ("{} >/dev/full", 2, "error: the output could not be written: No space left on device."),
        ("ulimit -f 1; PYTHONUNBUFFERED=1 {} >../out", 2, "error: the output could not be written"),
        ("{} >&-", 1, ""),
        ("{} 2>&-", 1, ""),
    ],
)
def test_output_that_takes_no_more_under_a_real_shell(scene, line, status, last):
    command = line.format('"$0" -B -m sitdoc check --format json')
    run = subprocess.run(
        ["sh", "-c", command, sys.executable], cwd=scene.root, capture_output=True, text=True
    )
    assert run.returncode == status and run.stdout[-2:] in ("", "}\n")
    assert last in run.stderr and len(run.stderr.splitlines()) <= 1
