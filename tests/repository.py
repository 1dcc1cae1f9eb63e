"""A real git repository to run sitdoc in."""

import json
from dataclasses import dataclass
from pathlib import Path

from tests.support import git, sitdoc


def function(name, value=1):
    return f"def {name}():\n    return {value}\n"


def module(*parts):
    return "\n\n".join(parts)


@dataclass
class Repo:
    root: Path

    @classmethod
    def new(cls, root):
        root.mkdir(exist_ok=True)
        git("init", "-b", "main", cwd=root)
        return cls(root)

    def git(self, *arguments):
        return git(*arguments, cwd=self.root).decode()

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def stage(self, name, text):
        self.write(name, text)
        self.git("add", "--", name)

    def commit(self, name=None, text=None):
        if name:
            self.write(name, text)
        self.git("add", "--all")
        self.git("commit", "--no-verify", "-m", "Change")

    def sitdoc(self, *arguments, folder=".", **options):
        return sitdoc(*arguments, cwd=self.root / folder, **options)

    def missing(self, *arguments, **options):
        """Return the names that `check` finds fault with."""
        run = self.sitdoc("check", "--format", "json", *arguments, **options)
        names = sorted(finding["name"] for finding in json.loads(run.stdout)["findings"])
        assert run.returncode == bool(names), run.stderr
        return names
