"""Names the model that the run will use, and its place in the repository's cache."""

import hashlib
import os
from pathlib import Path

import runner

from sitdoc.cli.options import settings_for
from sitdoc.errors import SitdocError
from sitdoc.nn.checkpoint import DEFAULT_MODEL, Checkpoint

# Others, such as `pull_request_target`, run on the default branch at a stranger's request.
_TRUSTED_EVENTS = ("push", "schedule", "workflow_dispatch")


def name_model() -> None:
    paths = [Path(path) for path in runner.paths()]
    name = runner.given("model") or settings_for(paths).model or DEFAULT_MODEL
    with runner.plain_log():
        checkpoint = Checkpoint.find(name, print)
    # No version of sitdoc is in the key, so the download outlives an upgrade. The folder of a
    # checkpoint from the Hub is named after its commit.
    config = checkpoint.config
    identity = (config.backbone, config.revision, checkpoint.weights.parent.name)
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()

    runner.set_output("name", name)
    runner.set_output("key", f"sitdoc-model-{digest[:16]}")
    # Only the default branch's cache serves every run. Any other would be one more copy.
    is_trusted = os.environ["GITHUB_EVENT_NAME"] in _TRUSTED_EVENTS
    runner.set_output("shared", is_trusted and runner.is_on_default_branch())


if __name__ == "__main__":
    runner.run_step(name_model, SitdocError)
