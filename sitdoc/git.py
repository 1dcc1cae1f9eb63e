"""What git knows: which files changed, and what they held before.

Only plumbing commands are run. They ignore the user's diff settings, and never write the index.
"""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sitdoc.errors import SitdocError
from sitdoc.folders import repository_root

if TYPE_CHECKING:
    import git

_REGULAR_FILE = b"100"


@dataclass(frozen=True)
class Difference:
    """One path's blobs. None stands for a file that is absent, or only in the working tree."""

    path: Path
    old: str | None
    new: str | None


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def around(cls, path: Path) -> "Repository":
        if root := repository_root(path):
            return cls(root)
        raise SitdocError(
            f"{path} is not in a git repository; run `git init`, or leave out --since and --staged"
        )

    def staged(self) -> list[list[Difference]]:
        """Compare the index with each parent of the coming commit."""
        return [self._compare(parent, "--cached") for parent in self._parents or [self._empty_tree]]

    def since(self, ref: str) -> list[Difference]:
        """Compare the working tree, untracked files included, with its merge base with `ref`."""
        base = self._merge_base(ref)
        untracked = self.files("--others", "--exclude-standard")
        return [*self._compare(base), *(Difference(path, None, None) for path in untracked)]

    def files(self, *options: str) -> list[Path]:
        """Return the files in the index, or those that options of `git ls-files` choose."""
        names = self._run("ls-files", "-z", *options).split(b"\0")[:-1]
        return [self.root / os.fsdecode(name) for name in names]

    @property
    def is_merging(self) -> bool:
        return len(self._parents) > 1

    def read(self, blob: str) -> bytes:
        try:
            return self._git.get_object_data(blob)[3]
        except ValueError as error:
            raise SitdocError(f"git cannot read the object {blob}; run `git fetch`") from error

    def committed(self, path: Path) -> bytes:
        return self._run("cat-file", "blob", f"HEAD:{path.relative_to(self.root).as_posix()}")

    def _compare(self, tree: str, *options: str) -> list[Difference]:
        listing = self._run("diff-index", "-z", "--raw", "--no-renames", *options, tree, "--")
        fields = listing.split(b"\0")[:-1]
        differences = []
        for record, name in zip(fields[::2], fields[1::2], strict=True):
            old_mode, new_mode, old, new, _ = record.lstrip(b":").split()
            path = self.root / os.fsdecode(name)
            differences.append(Difference(path, _blob(old_mode, old), _blob(new_mode, new)))
        return differences

    def _merge_base(self, ref: str) -> str:
        commit = self._commit(ref)
        if not self._parents and (commit or ref in ("HEAD", self._ask("branch", "--show-current"))):
            return self._empty_tree
        if commit and (base := self._ask("merge-base", commit, *self._parents)):
            return base
        if self._ask("rev-parse", "--is-shallow-repository") == "true":
            raise SitdocError(
                f"this clone is shallow, and lacks the commit that HEAD shares with `{ref}`; run "
                "`git fetch --unshallow`, and fetch that branch if the clone does not have it"
            )
        if commit:
            raise SitdocError(f"HEAD shares no history with `{ref}`; give --since an ancestor")
        raise SitdocError(
            f"git knows no commit `{ref}`; run `git fetch`, or see `git branch --all` for its name"
        )

    @cached_property
    def _parents(self) -> list[str]:
        """HEAD and whatever is being merged into it; none before the first commit."""
        name = self._run("rev-parse", "--git-path", "MERGE_HEAD").rstrip(b"\n")
        merged = self.root / os.fsdecode(name)
        head = self._commit("HEAD")
        return ([head] if head else []) + (merged.read_text().split() if merged.exists() else [])

    @property
    def _empty_tree(self) -> str:
        return self._ask("hash-object", "-t", "tree", "--stdin")

    def _commit(self, ref: str) -> str:
        return self._ask("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")

    def _ask(self, *arguments: str) -> str:
        """Return git's answer, which is empty if it has none."""
        status, answer, _ = self._execute(arguments)
        return "" if status else os.fsdecode(answer).strip()

    def _run(self, *arguments: str) -> bytes:
        status, answer, complaint = self._execute(arguments)
        if status:
            raise SitdocError(f"git {arguments[0]} failed: {' '.join(complaint.split())}")
        return answer

    def _execute(self, arguments: tuple[str, ...]) -> tuple[int, bytes, str]:
        options: dict[str, Any] = {
            "with_extended_output": True,
            "with_exceptions": False,
            "stdout_as_string": False,
            "strip_newline_in_stdout": False,
        }
        result: tuple[int, bytes, str] = self._git.execute(["git", *arguments], **options)
        return result

    @cached_property
    def _git(self) -> "git.Git":
        try:
            import git
        except ImportError as error:  # GitPython's way to say that git is not installed
            raise SitdocError("git is needed for this; install it, or put it on PATH") from error
        return git.Git(self.root)


def committed(path: Path) -> bytes | None:
    """Return a file as it is in HEAD, or None if git has no such version."""
    try:
        return Repository.around(path.parent).committed(path)
    except SitdocError:
        return None


def _blob(mode: bytes, name: bytes) -> str | None:
    # Links and submodules hold no code, and git names a blob that it has not stored with zeros.
    return name.decode() if mode.startswith(_REGULAR_FILE) and name.strip(b"0") else None
