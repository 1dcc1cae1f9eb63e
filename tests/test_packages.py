"""The pinned package list, and fetching from archives built on the spot."""

import io
import re
import tarfile
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest

from sitdoc.errors import SitdocError
from sitdoc.training import packages
from sitdoc.training.packages import (
    Package,
    Registry,
    Split,
    fetch,
    pinned_packages,
    source_folders,
)

LANGUAGES = {"python", "javascript", "typescript", "java", "go", "rust", "ruby", "php"}
PERMISSIVE = {"MIT", "BSD-2-Clause", "BSD-3-Clause", "Apache-2.0", "PSF-2.0", "Ruby", "ISC"}
TINY = Package("tiny", "1.0", "pypi", "python", "MIT", "train")


def test_each_package_is_listed_once() -> None:
    names = [(package.registry, package.name.lower()) for package in pinned_packages()]
    assert len(names) == len(set(names))


def test_each_package_is_pinned_to_one_release_of_a_known_registry() -> None:
    for package in pinned_packages():
        assert re.fullmatch(r"(\d+:)?\d+\.\d[\w.+~-]*", package.version), package
        assert package.registry in get_args(Registry), package


def test_every_language_has_every_split() -> None:
    listed = {(package.language, package.split) for package in pinned_packages()}
    assert listed == {(language, split) for language in LANGUAGES for split in get_args(Split)}


def test_licences_are_permissive() -> None:
    assert {package.licence for package in pinned_packages()} <= PERMISSIVE


@pytest.fixture
def wheel(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Make `TINY` the only package that pip can find."""
    path = tmp_path / "tiny-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("tiny/__init__.py", "answer = 42\n")
        archive.writestr(
            "tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n"
        )
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    return path


def test_fetch_unpacks_silently_and_only_once(
    wheel: Path, tmp_path: Path, capfd: pytest.CaptureFixture[str]
) -> None:
    into = tmp_path / "packages"
    folder = fetch(TINY, into)
    assert (folder / "tiny" / "__init__.py").read_text() == "answer = 42\n"
    assert list(into.iterdir()) == [into / "tiny-1.0"]
    assert capfd.readouterr() == ("", "")

    wheel.unlink()
    assert fetch(TINY, into) == folder


@pytest.mark.usefixtures("wheel")
def test_a_failed_download_names_its_cause_and_leaves_nothing(tmp_path: Path) -> None:
    into = tmp_path / "packages"
    with pytest.raises(SitdocError, match=r"(?s)cannot fetch tiny 2\.0: .*No matching"):
        fetch(replace(TINY, version="2.0"), into)
    assert list(into.iterdir()) == []


def test_a_missing_client_is_named(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SitdocError, match="npm is not installed"):
        fetch(replace(TINY, registry="npm"), tmp_path)


def test_an_archive_cannot_write_outside_its_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def npm_pack(*_: str, cwd: Path) -> None:
        with tarfile.open(cwd / "tiny-1.0.tgz", "w:gz") as tar:
            tar.addfile(tarfile.TarInfo("../../escaped.js"), io.BytesIO())

    monkeypatch.setattr(packages, "_run", npm_pack)
    with pytest.raises(SitdocError, match="outside the destination"):
        fetch(replace(TINY, registry="npm"), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_source_folders_narrow_a_package_to_its_own_source(tmp_path: Path) -> None:
    scoped = replace(TINY, name="@scope/tiny", registry="npm")
    root = tmp_path / "@scope-tiny-1.0"
    (root / "src").mkdir(parents=True)
    assert source_folders(scoped, tmp_path) == [root]
    assert source_folders(replace(scoped, folders=("src",)), tmp_path) == [root / "src"]
    with pytest.raises(SitdocError, match="has no folder lib"):
        source_folders(replace(scoped, folders=("lib",)), tmp_path)
