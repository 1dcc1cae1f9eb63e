"""sitdoc runs outside its checkout, however it was installed."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import ROOT, git


def python(*arguments, cwd):
    subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, check=True, capture_output=True)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the files that are, or would be, committed."""
    folder = tmp_path_factory.mktemp("clone")
    for name in git("ls-files", "-zco", "--exclude-standard", cwd=ROOT).decode().split("\0"):
        if (ROOT / name).is_file():
            assert not (ROOT / name).is_symlink(), "a Windows clone would lose it"
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        git(*command, cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel from the sdist", "git URL"])
def test_the_main_job_runs_once_installed(clone, tmp_path, origin):
    requirement = f"git+{clone.as_uri()}"
    if origin != "git URL":
        python("-m", "build", "--outdir", tmp_path, cwd=clone)
        (requirement,) = tmp_path.glob("*.whl")
    python("-m", "venv", "--without-pip", "env", cwd=tmp_path)
    python("-m", "pip", "--python", "env", "install", "--no-deps", requirement, cwd=tmp_path)
    # The dependencies are borrowed. A folder named in a .pth file brings no editable install along.
    (site,) = (tmp_path / "env").glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    for name in git("ls-files", "sitdoc", "templates", "weights", cwd=clone).decode().splitlines():
        assert (site / "sitdoc" / Path(name.removeprefix("sitdoc/"))).is_file(), name

    (tmp_path / "a.py").write_text("def add(a, b):\n    return a + b\n")
    options = ["--inplace", "--model", "base", "--min-confidence", "0"]
    subprocess.run(
        [tmp_path / "env/bin/sitdoc", "annotate", "a.py", *options], cwd=tmp_path, check=True
    )
    assert "Returns:" in (tmp_path / "a.py").read_text()
