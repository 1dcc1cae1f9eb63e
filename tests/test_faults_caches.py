"""The cache of drafts and the cache of downloads: damaged, forbidden, cut off and shared."""

import hashlib
import shutil
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

from sitdoc.errors import NotDownloaded, SitdocError
from sitdoc.nn.hub import hub_file
from sitdoc.summarize.cache import CachedModel
from tests.faults import Run, Scene, checkpoint, unprivileged
from tests.repository import function, module
from tests.support import StandIn, annotate

pytestmark = pytest.mark.linux

COMMIT = "c" * 40


class Unasked(StandIn):
    def draft(self, requests):
        assert not requests
        return iter(())


@pytest.fixture
def drafting(tmp_path):
    """Give a function that annotates one file, and returns what was asked and what was said."""
    path, cache = tmp_path / "a.py", tmp_path / "drafts.sqlite"
    path.write_text(module(*(function(f"f{n}") for n in range(60))))

    def run():
        model, messages = StandIn(), []
        cached = CachedModel(model, cache, messages.append)
        (result,) = annotate(path, model=cached, inplace=False)
        assert result.change.new.count(b'"""Do the work.') == 60
        return len(model.asked), messages

    assert run() == (60, [])
    return run, cache


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: b"not a database" * 100,
        lambda saved: saved[: len(saved) // 2],
        lambda saved: saved[:4096] + b"\xff" * (len(saved) - 4096),
        lambda saved: saved.replace(b"CREATE TABLE", b"CR\xffATE TABLE"),
    ],
    ids=["header", "cut off", "pages", "schema"],
)
def test_a_damaged_cache_is_named_and_starts_again(drafting, damage):
    run, cache = drafting
    cache.write_bytes(damage(cache.read_bytes()))
    assert run() == (60, [f"The cache {cache} was damaged, and starts again empty."])
    assert run() == (0, [])


@pytest.mark.parametrize(
    "row", ["[[", None, b"\xff", '[["One field.", 1, []]]', "[[5, 1, []], [5, 1, []]]"]
)
def test_a_damaged_draft_is_written_anew(drafting, row):
    run, cache = drafting
    with closing(sqlite3.connect(cache)) as database, database:
        database.execute("UPDATE drafts SET drafts = ? WHERE rowid = 1", (row,))
    assert [run(), run()] == [(1, []), (0, [])]


def test_a_locked_cache_is_named_and_left_alone(drafting, monkeypatch):
    run, cache = drafting
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, timeout=0))
    with closing(sqlite3.connect(cache)) as database:
        database.execute("BEGIN EXCLUSIVE")
        asked, (message,) = run()
    assert asked == 60 and "database is locked" in message
    assert run() == (0, [])


@pytest.mark.parametrize("length", [20, 500])
def test_damaged_compiled_templates_are_compiled_anew(tmp_path, length):
    scene = Scene.of("docs", tmp_path)
    compiled = list(scene.cache.glob("sitdoc/templates/*"))
    for file in compiled:
        file.write_bytes(file.read_bytes()[:length])
    assert Run(scene).wait()[0] == 0
    assert compiled and all(file.stat().st_size > length for file in compiled)


def test_a_read_only_cache_is_still_read_and_is_named_if_it_would_be_written(tmp_path):
    scene = Scene.of("annotate", tmp_path)
    old, new = scene.rehearse()
    scene.cache.mkdir(0o555)
    status, messages = Run(scene, unprivileged, arguments=["annotate"]).wait()
    assert status == 1 and "cannot keep this run's drafts: Permission denied" in messages

    scene.cache.chmod(0o755)
    assert Run(scene, arguments=["annotate", "m0.py"]).wait()[0] == 1
    for each in scene.cache.rglob("*"):
        each.chmod(0o555)
    status, messages = Run(
        scene, unprivileged, arguments=["annotate", "m0.py"], model=Unasked
    ).wait()
    assert status == 1 and messages.startswith("3 written")
    status, messages = Run(scene, unprivileged).wait()
    assert status == 0 and messages.count("readonly database") == 1
    assert scene.files() == new != old


def test_jobs_split_a_repository_by_path_and_share_the_cache(tmp_path):
    scene = Scene.of("annotate", tmp_path, files=4)
    _, new = scene.rehearse()
    clones = [shutil.copytree(scene.root, tmp_path / f"clone{n}") for n in range(4)]
    jobs = [
        Run(replace(scene, root=clone), arguments=[*scene.arguments, f"m{n}.py"])
        for n, clone in enumerate(clones)
    ]
    assert [job.wait() for job in jobs] == [(0, "3 written, 0 withheld, 0 skipped.\n")] * 4
    assert Run(scene, model=Unasked).wait()[0] == 0
    assert scene.files() == new


@pytest.mark.parametrize("name", ["sit.safetensors", "backbone/tokenizer.json"])
def test_fetch_does_not_copy_a_checkpoint_that_is_cut_off(tmp_path, name):
    scene = Scene.of("fetch", tmp_path)
    (file := tmp_path / "model" / name).write_bytes(file.read_bytes()[:-2])
    assert Run(scene).wait() == (2, f"error: {file} is damaged or cut off; fetch it again\n")
    assert not scene.out.exists()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for the Hub, which hangs up on as many requests as its `cuts` say."""
    content = (checkpoint(tmp_path / "model", 4000) / "sit.safetensors").read_bytes()
    hub = SimpleNamespace(content=content, etag=hashlib.sha1(content).hexdigest(), cuts=0, waits=[])

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("Content-Length", len(content))
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hub.etag)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            if "/resolve/" in self.path:
                hub.cuts -= 1
                self.wfile.write(content[:1000] if hub.cuts >= 0 else content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub.server:
        address = f"http://127.0.0.1:{hub.server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        hub.cache, hub.messages = tmp_path / "hub", []
        hub.get = partial(hub_file, "team/voice", "sit.safetensors", COMMIT, hub.messages.append)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(hub.cache))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr("time.sleep", hub.waits.append)
        threading.Thread(target=hub.server.serve_forever, args=(0.01,)).start()
        yield hub
        hub.server.shutdown()


def test_a_download_that_is_cut_off_is_not_kept(hub):
    hub.cuts = 100
    with pytest.raises(SitdocError, match=r"cannot download sit.safetensors .* closed connection"):
        hub.get()
    assert not list(hub.cache.glob("*/snapshots/*/*")) + list(hub.cache.glob("*/blobs/*"))
    hub.cuts = 1
    assert hub.get().read_bytes() == hub.content


def test_the_next_download_clears_what_a_killed_one_left(hub):
    (blobs := hub.cache / "models--team--voice/blobs").mkdir(parents=True)
    for etag in (hub.etag, "another"):
        (blobs / f"{etag}.0123abcd.incomplete").write_bytes(hub.content[:1000])
    hub.get()
    assert {file.name for file in blobs.iterdir()} == {hub.etag, "another.0123abcd.incomplete"}


def test_a_cut_off_file_in_the_cache_is_named_and_downloaded_again(hub):
    (file := hub.get()).write_bytes(hub.content[:-1])
    assert hub.get().read_bytes() == hub.content
    assert f"{file} is damaged or cut off." in hub.messages


def test_no_network_is_told_without_waiting(hub):
    hub.server.shutdown()
    hub.server.server_close()
    with pytest.raises(NotDownloaded, match=r"cannot be reached \(.*refused\)"):
        hub.get()
    assert hub.waits == hub.messages == []
