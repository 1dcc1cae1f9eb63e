"""Compares what a language's own parser makes of files before and after."""

from pathlib import Path

from benchmarks.judges import judge


def assert_only_docs_were_added(before):
    """Judge files again, compare with their earlier verdicts, and return the new ones."""
    after = judge([Path(verdict["path"]) for verdict in before])
    for old, new in zip(before, after, strict=True):
        assert new["valid"], new["path"]
        assert new["code"] == old["code"], new["path"]
    return after
