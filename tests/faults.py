"""Runs the command line with a stand-in model, in a process where something can go wrong."""

import ctypes
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sitdoc import cli
from sitdoc.nn import lazy
from sitdoc.nn.checkpoint import UNTRAINED
from tests.repository import Repo, function, module
from tests.support import StandIn

COMMANDS = ("annotate", "hook", "docs", "fetch")

# Forked from a server that has done the imports, a run takes a few hundredths of a second.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *("pytest", "git", "jinja2", "safetensors.numpy", "sqlite3", "platformdirs", __name__),
        *(f"sitdoc.cli.{name}" for name in ("annotate", "docs", "fetch")),
        *(f"sitdoc.pipeline.{name}" for name in ("annotating", "publishing", "summarizing")),
        "sitdoc.languages.python",
    ]
)


class Run:
    """A run that has started. Each of `faults` is called in its process, before the command."""

    def __init__(self, scene, *faults, arguments=None, model=StandIn):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        environment = os.environ | {"XDG_CACHE_HOME": str(scene.cache), "HF_HUB_OFFLINE": "1"}
        setting = (scene.root, environment, self._log.name, arguments or scene.arguments)
        self.process = _CONTEXT.Process(target=_main, args=(*setting, model, faults), daemon=True)
        self.process.start()

    def wait(self):
        """Return its status, which is negative if a signal killed it, and its messages."""
        self.process.join(60)
        with self._log:
            return self.process.exitcode, self._log.read().decode()


def _main(folder, environment, log, arguments, model, faults):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(log, os.O_WRONLY), 2)
    # A shell has its background jobs ignore Ctrl-C, and nohup a hangup.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    lazy.LazyModel = lambda *arguments, **options: model()
    sys.argv = ["sitdoc", *map(str, arguments)]
    for fault in faults:
        fault()
    # The old one remembers that it could seek.
    sys.stderr = open(2, "w", buffering=1, closefd=False)  # noqa: SIM115
    cli.main()


def unprivileged():
    """Give up every capability, so that file modes bind root as they do anyone."""
    header, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, none) == 0


def limit_files(size):
    """Make a write fail part of the way, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def before_rename(number, action):
    """Call `action` as the `number`th temporary file, or each, is about to take its place."""
    seen = 0

    def hook(name, arguments):
        nonlocal seen
        if name == "os.rename" and Path(arguments[1]).is_relative_to(Path.cwd()):
            seen += 1
            if number in (seen, None):
                action(Path(arguments[1]))

    sys.addaudithook(hook)


@dataclass
class Scene:
    """A project in which one command has files to write."""

    root: Path
    cache: Path
    arguments: list
    # The folder that it writes into.
    out: Path

    @classmethod
    def of(cls, command, folder, files=3):
        root, cache = folder / "project", folder / "cache"
        root.mkdir()
        repo = Repo.new(root) if command == "hook" else Repo(root)
        repo.write("sitdoc.toml", "min-confidence = 0\n")
        if command == "fetch":
            checkpoint(folder / "model", size=files * 100_000)
            arguments = ["fetch", "--model", folder / "model", "--to", root / "copy"]
            return cls(root, cache, arguments, root / "copy")

        def write(numbers, value):
            for n in numbers:
                functions = (function(f"f{n}_{each}", value) for each in range(3))
                repo.write(f"m{n}.py", module(*functions, "# " + "padding " * 200 * (n == 1)))

        write(range(files), 1)
        if command == "docs":
            # One page is to go, one is to come, and the others are to change.
            scene = cls(root, cache, ["docs", "--out", "api"], root / "api")
            assert Run(scene, arguments=[*scene.arguments, "--no-model"]).wait()[0] == 0
            (root / "m0.py").unlink()
            write(range(1, files + 1), 2)
            return scene
        if command == "hook":
            repo.git("add", ".")
        hook = ["--hook", *(f"m{n}.py" for n in range(files))] if command == "hook" else []
        return cls(root, cache, ["annotate", "--inplace", *hook], root)

    def files(self):
        """Return the project's files with their bytes."""
        found = (file for file in self.root.rglob("*") if ".git" not in file.parts)
        return {file: file.read_bytes() for file in found if file.is_file()}

    def restore(self, files):
        shutil.rmtree(self.cache, ignore_errors=True)
        for file in self.files().keys() - files.keys():
            file.unlink()
        for file, content in files.items():
            file.write_bytes(content)

    def rehearse(self):
        """Return the files before and after an undisturbed run, which is then undone."""
        old = self.files()
        status, messages = Run(self).wait()
        assert status == 0, messages
        new = self.files()
        self.restore(old)
        return old, new

    def faults(self, old, new):
        """Return the files that are neither old nor new, and those that should not be there."""
        now, known = self.files(), old.keys() | new.keys()
        damaged = [file for file in known if now.get(file) not in (old.get(file), new.get(file))]
        return damaged, list(now.keys() - known)


def checkpoint(folder, size):
    """Write a self-contained checkpoint whose files are well formed, though they are no model."""
    import numpy
    from safetensors.numpy import save_file

    (folder / "backbone").mkdir(parents=True)
    (folder / "config.json").write_text(UNTRAINED["base"].to_json())
    for name in ("config.json", "tokenizer.json"):
        (folder / "backbone" / name).write_text("{}\n")
    for name in ("sit.safetensors", "backbone/model.safetensors"):
        save_file({"weight": numpy.arange(size // 4, dtype="int32")}, folder / name)
    return folder
