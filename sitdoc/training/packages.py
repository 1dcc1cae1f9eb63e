"""The pinned packages that the corpus is drawn from, and how to fetch their sources."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal

from sitdoc.errors import SitdocError

Registry = Literal["pypi", "npm", "debian"]
Split = Literal["train", "validation", "test"]

# Left to itself pip picks a wheel for this machine, and wheels can differ in their sources.
_SAME_WHEEL_EVERYWHERE = (
    "--platform=manylinux2014_x86_64",
    "--implementation=cp",
    "--python-version=3.11",
)


@dataclass(frozen=True)
class Package:
    """One release of a project; `folders` narrows it to its own source."""

    name: str
    version: str
    registry: Registry
    language: str
    licence: str
    split: Split
    folders: tuple[str, ...] = ()


def pinned_packages() -> list[Package]:
    """Read the list that ships with sitdoc."""
    text = files("sitdoc.training").joinpath("packages.toml").read_text(encoding="utf-8")
    return [
        Package(**entry | {"folders": tuple(entry.get("folders", ()))})
        for entry in tomllib.loads(text)["packages"]
    ]


def fetch(package: Package, into: Path) -> Path:
    """Return the package's folder under `into`, downloading and unpacking it if it is absent."""
    folder = into / f"{package.name.replace('/', '-')}-{package.version}"
    if folder.is_dir():
        return folder
    try:
        into.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=into, prefix=".fetching-") as scratch:
            unpacked = _FETCHERS[package.registry](package, Path(scratch).resolve())
            unpacked.rename(folder)
    except (SitdocError, OSError, tarfile.TarError, zipfile.BadZipFile) as error:
        # Another process may have got there first, which is as good as success.
        if not folder.is_dir():
            raise SitdocError(f"cannot fetch {package.name} {package.version}: {error}") from error
    return folder


def source_folders(package: Package, into: Path) -> list[Path]:
    """Return the folders that hold the package's own source, fetching it if need be."""
    root = fetch(package, into)
    for name in package.folders:
        if not (root / name).is_dir():
            raise SitdocError(f"{package.name} {package.version} has no folder {name} in {root}")
    return [root / name for name in package.folders] or [root]


def _fetch_wheel(package: Package, scratch: Path) -> Path:
    # Wheels only, since pip runs an sdist's build code just to read its metadata.
    pip_download = (sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:")
    options = ("--disable-pip-version-check", f"--dest={scratch}", *_SAME_WHEEL_EVERYWHERE)
    _run(*pip_download, *options, f"{package.name}=={package.version}")
    with zipfile.ZipFile(_downloaded(scratch, "*.whl")) as wheel:
        wheel.extractall(scratch / "unpacked")
    return scratch / "unpacked"


def _fetch_npm(package: Package, scratch: Path) -> Path:
    _run("npm", "pack", "--ignore-scripts", f"{package.name}@{package.version}", cwd=scratch)
    _untar(_downloaded(scratch, "*.tgz"), scratch / "unpacked")
    return scratch / "unpacked" / "package"


def _fetch_debian(package: Package, scratch: Path) -> Path:
    _run("apt-get", "download", f"{package.name}={package.version}", cwd=scratch)
    _run("dpkg-deb", "-x", str(_downloaded(scratch, "*.deb")), "unpacked", cwd=scratch)
    # Debian's links point into other packages, so here they dangle or lead out of the folder.
    for link in [path for path in (scratch / "unpacked").rglob("*") if path.is_symlink()]:
        link.unlink()
    return scratch / "unpacked"


_FETCHERS: dict[Registry, Callable[[Package, Path], Path]] = {
    "pypi": _fetch_wheel,
    "npm": _fetch_npm,
    "debian": _fetch_debian,
}


def _untar(archive: Path, into: Path) -> None:
    """Unpack the regular files, refusing any that would land outside `into`."""
    with tarfile.open(archive) as tar:
        tar.extractall(into, members=(member for member in tar if member.isfile()), filter="data")


def _downloaded(scratch: Path, pattern: str) -> Path:
    for archive in scratch.glob(pattern):
        return archive
    raise SitdocError(f"the download left no {pattern} file")


def _run(program: str, *arguments: str, cwd: Path | None = None) -> None:
    # Windows finds npm.cmd only by its full path.
    executable = shutil.which(program)
    if executable is None:
        raise SitdocError(f"{program} is not installed")
    result = subprocess.run(
        [executable, *arguments],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        raise SitdocError(result.stderr.strip() or f"{program} exited with {result.returncode}")
