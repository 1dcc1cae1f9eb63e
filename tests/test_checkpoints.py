"""Finding a checkpoint: by name, in a folder, or on a stand-in for the Hub."""

import hashlib
import json
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sitdoc.nn.checkpoint import Checkpoint
from tests.support import ROOT, sitdoc

BASE = ROOT / "weights/base"
CODE = "def add(a, b):\n    return a + b\n"
WRITE = ("annotate", "a.py", "--inplace", "--summary-only", "--min-confidence", "0", "--model")
COMMIT = "c" * 40


@pytest.fixture
def project(tmp_path):
    (tmp_path / "a.py").write_text(CODE)
    return tmp_path


@pytest.fixture
def offline(tmp_path):
    """The settings of a machine with an empty cache, whose Hub refuses every connection."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unused.getsockname()[1]}"
        yield {"HF_HOME": str(tmp_path / "hf"), "HF_ENDPOINT": address, "NO_PROXY": "127.0.0.1"}


@pytest.fixture
def hub():
    """Serve the base checkpoint as `team/voice`, and its backbone at the pinned revision only."""
    checkpoint = Checkpoint.find("base", print)
    config = checkpoint.config
    files = {
        f"/{config.backbone}/resolve/{config.revision}/{name}": (config.revision, file)
        for name, file in checkpoint.backbone_files(print).items()
    } | {
        f"/team/voice/resolve/{revision}/{file.name}": (COMMIT, file)
        for revision in ("main", COMMIT)
        for file in BASE.iterdir()
    }

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            commit, file = files.get(self.path, (None, None))
            self.send_response(200 if file else 404)
            self.send_header("Content-Length", file.stat().st_size if file else 0)
            if file:
                self.send_header("X-Repo-Commit", commit)
                self.send_header("ETag", hashlib.sha1(bytes(file)).hexdigest())
            else:
                self.send_header("X-Error-Code", "RepoNotFound")
            self.end_headers()
            return file

        def do_GET(self):
            if file := self.do_HEAD():
                with file.open("rb") as content:
                    shutil.copyfileobj(content, self.wfile)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        server.shutdown()


def assert_refused(run, project, cause):
    assert run.returncode == 2
    (message,) = run.stderr.splitlines()
    assert cause in message
    assert (project / "a.py").read_text() == CODE


def test_a_hub_id_is_downloaded_once_and_then_needs_no_network(project, offline, hub):
    fetched = sitdoc("fetch", "--model", "team/voice", cwd=project, env=offline | hub)
    assert fetched.returncode == 0, fetched.stderr
    assert "Downloading HuggingFaceTB/SmolLM2-360M-Instruct" in fetched.stderr

    run = sitdoc(*WRITE, "team/voice", cwd=project, env=offline)
    assert run.stderr == "1 written, 0 withheld, 0 skipped.\n"
    shutil.rmtree(offline["HF_HOME"])


def test_an_unknown_hub_id_is_named(project, offline, hub):
    assert_refused(
        sitdoc(*WRITE, "team/other", cwd=project, env=offline | hub), project, "team/other"
    )


def test_no_network_and_no_cache_gives_one_message(project, offline):
    assert_refused(sitdoc(*WRITE, "base", cwd=project, env=offline), project, "sitdoc fetch")


def test_a_fetched_folder_is_self_contained(project, offline):
    assert sitdoc("fetch", "--model", "base", "--to", "whole", cwd=project).returncode == 0
    assert not any(path.is_symlink() for path in (project / "whole").rglob("*"))
    run = sitdoc(*WRITE, "whole", cwd=project, env=offline)
    assert run.stderr == "1 written, 0 withheld, 0 skipped.\n"
    shutil.rmtree(project / "whole")


def test_fetch_overwrites_nothing(project):
    (project / "config.json").write_text("mine")
    run = sitdoc("fetch", "--model", "base", "--to", ".", cwd=project)
    assert_refused(run, project, "config.json exists")
    assert sorted(path.name for path in project.iterdir()) == ["a.py", "config.json"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 99}, "upgrade sitdoc"),
        ({"lora_rank": 4}, "does not fit"),
        ({"x": 1}, "config"),
        ({"calibration": {"plain": [1, 2]}}, "config"),
    ],
)
def test_a_wrong_config_is_refused(project, changes, cause):
    config = shutil.copytree(BASE, project / "own") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))
    assert_refused(sitdoc(*WRITE, "own", cwd=project), project, cause)


def test_cut_off_weights_are_refused_and_a_pickle_is_never_read(project):
    weights = shutil.copytree(BASE, project / "own") / "sit.safetensors"
    weights.write_bytes(weights.read_bytes()[:100_000])
    assert_refused(sitdoc(*WRITE, "own", cwd=project), project, "damaged or cut off")
    weights.rename(weights.with_name("pytorch_model.bin"))
    assert_refused(sitdoc(*WRITE, "own", cwd=project), project, "has no sit.safetensors")


def test_an_unknown_name_lists_the_known_ones(project):
    assert_refused(sitdoc(*WRITE, "huge", cwd=project), project, "one of: base")
