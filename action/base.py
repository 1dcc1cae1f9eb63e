"""Finds the commit that this run's changes start from, and fetches the history back to it."""

import os
import re
from contextlib import suppress

import runner
from runner import StepError, git

_DEEPENINGS = ("--deepen=1", "--deepen=32", "--deepen=512", "--unshallow")


def find_base() -> None:
    is_narrowed = runner.choice("changed-only", "true", "false") == "true"
    commit = _base() if is_narrowed else None
    print(f"Covering what changed since {commit}." if commit else "Covering every definition.")
    runner.set_output("commit", commit or "")


def _base() -> str | None:
    if name := runner.given("base"):
        return _merge_base(_resolved(name))
    event = runner.event()
    if pull := event.get("pull_request"):
        return _pull_request_base(pull["head"]["sha"], pull["base"]["ref"])
    if group := event.get("merge_group"):
        return _merge_base(group["base_sha"])
    is_push = os.environ["GITHUB_EVENT_NAME"] == "push"
    if is_push and os.environ["GITHUB_REF"].startswith("refs/heads/"):
        return _push_base(event["before"], event.get("forced", False))
    return None


def _pull_request_base(head: str, target: str) -> str | None:
    # GitHub checks out a merge into the target's tip, which the event's `base.sha` can lag behind.
    # The commit's own text names its parents even in a shallow clone.
    header = git("cat-file", "commit", "HEAD").partition("\n\n")[0]
    parents = re.findall(r"^parent (\w+)$", header, re.MULTILINE)
    if parents[1:] == [head]:
        return _merge_base(parents[0])
    base = _merge_base(_resolved(target))
    if base == git("rev-parse", "HEAD"):
        raise StepError(
            f"the checkout holds nothing that {target} lacks, so nothing would be covered. "
            "Run on `pull_request`, and check out the pull request."
        )
    return base


def _push_base(before: str, is_forced: bool) -> str | None:
    is_new = not before.strip("0")
    if not (is_new or is_forced):
        return _merge_base(before)
    if not runner.is_on_default_branch():
        # After a rebase, the way back to `before` leads through other people's commits.
        return _merge_base(_resolved(runner.default_branch()))
    # The server need not keep a commit that was pushed over.
    with suppress(StepError):
        return None if is_new else _merge_base(before)
    return None


def _resolved(name: str) -> str:
    """Return the commit of a branch, a tag or a revision, in the clone or else at its origin."""
    short = name.removeprefix("origin/")
    if commit := _local(f"refs/remotes/origin/{short}") or _local(name):
        return commit
    if re.fullmatch(r"[0-9a-f]{40}", name):
        return name
    refs = [f"refs/heads/{short}", f"refs/tags/{name}^{{}}", f"refs/tags/{name}"]
    rows = (line.partition("\t") for line in _ask_origin("ls-remote", "origin", *refs).split("\n"))
    commits = {ref: commit for commit, _, ref in rows}
    if found := next((commits[ref] for ref in refs if ref in commits), None):
        return found
    raise StepError(f"the base {name!r} is not a branch, a tag or a commit of this repository")


def _merge_base(commit: str) -> str | None:
    """Return where HEAD's history meets a commit's, or None if they share none."""
    if not _local(commit):
        _fetch(*(["--depth=1"] if _is_shallow() else []), "origin", commit)
    for deepening in _DEEPENINGS:
        base = _local_merge_base(commit)
        # Where either side is cut off before they meet, a nearer base could be hidden.
        cut_off = git("rev-list", "--max-parents=0", f"HEAD...{commit}").split()
        if base == commit or not cut_off or not _is_shallow():
            return base
        _fetch(deepening, "origin", *cut_off)
    return _local_merge_base(commit)


def _local(revision: str) -> str | None:
    with suppress(StepError):
        return git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    return None


def _local_merge_base(commit: str) -> str | None:
    with suppress(StepError):
        return git("merge-base", "HEAD", commit)
    return None


def _is_shallow() -> bool:
    return git("rev-parse", "--is-shallow-repository") == "true"


def _fetch(*arguments: str) -> None:
    _ask_origin("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *arguments)


def _ask_origin(*arguments: str) -> str:
    try:
        return git(*arguments)
    except StepError as error:
        raise StepError(
            "the base is not in the checkout and cannot be fetched. Give actions/checkout "
            f"`fetch-depth: 0`, or let it keep its credentials. {error}"
        ) from error


if __name__ == "__main__":
    runner.run_step(find_base)
