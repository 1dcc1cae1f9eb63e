"""How a reader looks beyond its own file, so that a cache can tell when a result still holds.

What one file's definitions are depends on others: a base class, an `__init__.py`, a
`tsconfig.json`. Every such question goes through a `watched` function, and can be asked again.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, wraps
from importlib import import_module
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from sitdoc.syntax.limits import read_capped
from sitdoc.syntax.source import with_plain_breaks

P = ParamSpec("P")
T = TypeVar("T")


class Look(NamedTuple):
    """A question that was asked about a path, and a digest of its answer."""

    question: str
    path: str
    answer: str

    def still_holds(self) -> bool:
        module = self.question.partition(":")[0]
        if self.question not in _questions and module.startswith("sitdoc."):
            import_module(module)
        with suppress(OSError):
            return _digest(_questions[self.question](Path(self.path))) == self.answer
        return False


_questions: dict[str, Callable[[Path], object]] = {}
_watchers: list[set[Look]] = []


@contextmanager
def watching() -> Iterator[set[Look]]:
    """Give a set that collects the looks taken meanwhile."""
    _watchers.append(set())
    try:
        yield _watchers[-1]
    finally:
        _watchers.pop()


def watched(question: Callable[[Path], T]) -> Callable[[Path], T]:
    """Note each call of a function whose answer is bytes, or has one `repr` in every process."""
    name = f"{question.__module__}:{question.__name__}"
    _questions[name] = question

    @wraps(question)
    def ask(path: Path) -> T:
        answer = question(path)
        if _watchers:
            _watchers[-1].add(Look(name, str(path), _digest(answer)))
        return answer

    return ask


def remembered(function: Callable[P, T]) -> Callable[P, T]:
    """Keep recent results. Using one again counts as taking the looks that led to it."""

    @lru_cache(maxsize=2048)
    def first_call(*arguments: Any, **options: Any) -> tuple[T, set[Look]]:
        with watching() as looks:
            return function(*arguments, **options), looks

    @wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        result, looks = first_call(*arguments, **options)  # type: ignore[arg-type]
        if _watchers:
            _watchers[-1] |= looks
        return result

    return call


def until_modified(
    function: Callable[Concatenate[Path, P], T],
) -> Callable[Concatenate[Path, P], T]:
    """Remember what is made of a file for as long as the file stays the same."""

    @remembered
    def of_version(modified: int | None, file: Path, *rest: P.args, **options: P.kwargs) -> T:
        return function(file, *rest, **options)

    def call(file: Path, /, *rest: P.args, **options: P.kwargs) -> T:
        modified = None
        with suppress(OSError):
            modified = file.stat().st_mtime_ns
        return of_version(modified, file, *rest, **options)

    return call


@watched
def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113


@watched
def content(file: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no such file to read."""
    with suppress(OSError):
        return read_capped(file) if file.is_file() else None
    return None


def text(file: Path) -> str | None:
    """Return a file as text with LF line endings, or None if there is no such file to read."""
    saved = content(file)
    return None if saved is None else with_plain_breaks(saved).decode(errors="replace")


def _digest(answer: object) -> str:
    if isinstance(answer, bool | None):
        return repr(answer)
    spelled = answer if isinstance(answer, bytes) else ascii(answer).encode()
    return hashlib.sha256(spelled).hexdigest()[:32]
