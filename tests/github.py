"""As much of GitHub as the action needs: a server, a checkout, and a runner for its steps."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from huggingface_hub import constants

from tests.support import ROOT, git

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
NO_COMMIT = "0" * 40


class Server:
    """A repository that serves clones over file://, with `main` as its default branch."""

    def __init__(self, folder):
        self.folder = folder
        git("init", "--initial-branch=main", folder, cwd=folder.parent)
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")

    def git(self, *arguments):
        return git(*arguments, cwd=self.folder).decode().strip()

    def commit(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")
        return self.git("rev-parse", "HEAD")

    def add(self, name):
        """Commit a file with one function that has no doc."""
        return self.commit({f"{name}.py": f"def {name}(x):\n    return x + 1\n"})

    def push(self, before, forced=False):
        ref = self.git("symbolic-ref", "HEAD")
        return self.event("push", ref, before=before, forced=forced)

    def pull_request(self, head, target="main", stale_base=None):
        """Make the merge that GitHub tests. No branch here need hold `head`, as with a fork."""
        self.git("checkout", "--detach", target)
        self.git("merge", "--no-ff", "--message", "Merge", head)
        self.git("update-ref", "refs/pull/1/merge", "HEAD")
        self.git("update-ref", "refs/pull/1/head", head)
        base = {"ref": target, "sha": stale_base or self.git("rev-parse", target)}
        pull = {"base": base, "head": {"sha": head, "repo": {"fork": True}}}
        return self.event("pull_request", "refs/pull/1/merge", pull_request=pull)

    def event(self, name, ref="refs/heads/main", **payload):
        return Event(name, ref, payload | {"repository": {"default_branch": "main"}})

    def checkout(self, ref, shallow=True):
        """Fetch as actions/checkout does: one commit, or else every branch in full."""
        folder = self.folder.with_name("checkout")
        git("init", folder, cwd=folder.parent)
        git("remote", "add", "origin", self.folder.as_uri(), cwd=folder)
        name = ref.replace("refs/heads/", "origin/").removeprefix("refs/")
        wanted = "--depth=1" if shallow else "+refs/heads/*:refs/remotes/origin/*"
        git("fetch", "--no-tags", "origin", wanted, f"+{ref}:refs/remotes/{name}", cwd=folder)
        git("checkout", "--detach", f"refs/remotes/{name}", cwd=folder)
        return folder


@dataclass
class Event:
    name: str
    ref: str
    payload: dict


@dataclass
class Job:
    """One use of the action. Steps that use other actions are recorded, with their inputs."""

    workspace: Path
    event: Event
    inputs: dict
    # Without one, this interpreter stands in for what the install step makes.
    action_folder: Path | None = None
    cache_hit: bool = False
    env: dict = field(default_factory=dict)

    def __post_init__(self):
        self.temp = self.workspace.with_name("runner temp")
        self.temp.mkdir(exist_ok=True)
        self.status, self.log, self.summary, self.used = 0, "", "", {}
        defaults = {name: each["default"] for name, each in ACTION["inputs"].items()}
        assert self.inputs.keys() <= defaults.keys()
        self.values = {f"inputs.{name}": value for name, value in (defaults | self.inputs).items()}
        self.values["steps.python.outputs.python-path"] = sys.executable
        self.values["steps.cache.outputs.cache-hit"] = "true" if self.cache_hit else ""

    def run(self, until=None):
        for step in ACTION["runs"]["steps"]:
            condition = step.get("if", "True").removeprefix("${{").removesuffix("}}")
            if (not self.status or "cancelled()" in condition) and self._evaluate(condition):
                self._run_step(step)
            if until and step.get("id") == until:
                break
        self.outputs = {name: self._fill(each["value"]) for name, each in ACTION["outputs"].items()}
        return self

    def output(self, step, name):
        return self.values.get(f"steps.{step}.outputs.{name}", "")

    @property
    def commands(self):
        """The lines of the log that the runner would obey."""
        log = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", self.log)
        return [line for line in re.split(r"[\r\n]", log) if re.search(r"^\s*::|##\[", line)]

    def _run_step(self, step):
        if "uses" in step:
            given = {name: self._fill(str(value)) for name, value in step["with"].items()}
            self.used[step["uses"].partition("@")[0]] = given
        elif step.get("id") == "install" and not self.action_folder:
            options = self.values["inputs.args"].split()
            writes = self.values["inputs.mode"] != "check" and "--no-model" not in options
            made = {"python": sys.executable, "models": constants.HF_HUB_CACHE}
            self._keep("install", made | {"needs-model": json.dumps(writes)})
        else:
            self._run_script(step)

    def _run_script(self, step):
        files = {name: self.temp / name for name in ("OUTPUT", "STEP_SUMMARY", "EVENT_PATH")}
        for name, file in files.items():
            file.write_text(json.dumps(self.event.payload) if name == "EVENT_PATH" else "")
        context = files | {"EVENT_NAME": self.event.name, "REF": self.event.ref}
        context["ACTION_PATH"] = self.action_folder or ROOT
        env = os.environ | {"RUNNER_TEMP": str(self.temp), "HF_HUB_OFFLINE": "1"} | self.env
        env |= {f"GITHUB_{name}": str(value) for name, value in context.items()}
        env |= {name: self._fill(value) for name, value in step["env"].items()}
        run = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace / self._fill(step.get("working-directory", ".")),
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.status = self.status or run.returncode
        self.log += run.stdout.decode()
        self.summary += files["STEP_SUMMARY"].read_text()
        found = re.findall(r"(?ms)^([\w-]+)<<(\w+)\n(.*?)\n\2$", files["OUTPUT"].read_text())
        self._keep(step.get("id"), {name: value for name, _, value in found})

    def _keep(self, step, outputs):
        self.values |= {f"steps.{step}.outputs.{name}": value for name, value in outputs.items()}

    def _fill(self, text):
        return re.sub(r"\$\{\{(.*?)\}\}", lambda found: self._evaluate(found[1]), text)

    def _evaluate(self, expression):
        python = expression.replace("&&", "and").replace("||", "or").replace("!cancelled()", "True")
        python = re.sub(r"\b(?:inputs|steps)\.[\w.-]+", r"values.get('\g<0>', '')", python)
        return eval(python, {"values": self.values, "format": str.format})
