"""Asks the real TypeScript compiler what it makes of a file."""

import json
import subprocess

from benchmarks.judges import judge
from tests.support import ROOT, annotated, definitions


def _node(script, *arguments, **options):
    command = ["node", ROOT / script, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def compiled(paths):
    """Return the compiler's view of each file: `complaints`, `emitted` and `docs`."""
    return json.loads(_node("tests/tools/inspect.cjs", *paths))


def read(path, code):
    path.write_text(code)
    return definitions(path)


def public(path, code):
    return {name for name, definition in read(path, code).items() if definition.public}


def skips(path, code):
    return {name: each.skip for name, each in read(path, code).items() if each.skip}


def assert_replies_stay_prose(folder, suffix, code, replies):
    """Whatever the model says, the compiler sees the same program and the same tags."""
    original = folder / f"original{suffix}"
    original.write_text(code)
    paths = [folder / f"reply{index}{suffix}" for index in range(len(replies) + 1)]
    for path, reply in zip(paths, ["Do the work.", *replies], strict=True):
        written = annotated(path, code, reply)
        assert annotated(path, written, reply) == written

    before, *verdicts = judge([original, *paths])
    expected, plain, *outputs = compiled([original, *paths])
    assert expected["complaints"] == plain["complaints"] == []
    assert expected["emitted"][0] == plain["emitted"][0]
    assert len(plain["docs"]) == len(before["definitions"]) > 0
    for verdict, output in zip(verdicts, [plain, *outputs], strict=True):
        assert (verdict["valid"], verdict["code"]) == (True, before["code"]), verdict["path"]
        assert all(has_doc for *_, has_doc in verdict["definitions"]), verdict["path"]
        assert output == plain, verdict["path"]
