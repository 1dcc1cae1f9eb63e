"""Installs sitdoc into an environment of its own, with torch only if the model will run."""

import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import runner

TORCH = "torch==2.13.0"
_ROOT = Path(__file__).parent.parent
_WITHOUT_MODEL = {"--no-model", "--check"}


def install() -> None:
    needs_model = runner.mode() != "check" and not _WITHOUT_MODEL & set(runner.arguments())
    folder = runner.work_folder() / "venv"
    venv.create(folder, symlinks=sys.platform != "win32")
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    def pip_install(*arguments: str | Path) -> bool:
        pip = (sys.executable, "-I", "-m", "pip", "--python", python, "install", "--quiet")
        return subprocess.run([*pip, *arguments]).returncode == 0

    wanted = _requirements_but_torch()
    if needs_model:
        # PyPI's build for Linux brings gigabytes of CUDA. If this index is out of reach, pip goes
        # on without it; and if that fails too, the next command tries again in the ordinary way.
        pip_install(
            "--retries=0", "--timeout=15", f"--extra-index-url={runner.given('torch-index')}", TORCH
        )
        wanted.append(TORCH)
    if not (pip_install(*wanted) and pip_install("--no-deps", _ROOT)):
        raise runner.StepError("pip could not install sitdoc; its messages are in the log")

    runner.set_output("python", python)
    runner.set_output("needs-model", needs_model)
    runner.set_output("models", runner.work_folder() / "models")


def _requirements_but_torch() -> list[str]:
    project = tomllib.loads((_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [each for each in project["dependencies"] if not re.match(r"torch(?![\w.-])", each)]


if __name__ == "__main__":
    runner.run_step(install)
