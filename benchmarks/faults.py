"""Sends signals to the commands that write files, at random times, and looks at what is left.

Usage: python -m benchmarks.faults [--trials N] [--seed N]
"""

import argparse
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from multiprocessing.connection import Connection
from pathlib import Path

from sitdoc.cli import halting
from tests.faults import COMMANDS, Run, Scene

_CAUSES = {signal.SIGINT: "Interrupted.", signal.SIGTERM: "Ended by SIGTERM.", signal.SIGKILL: ""}
_FAILURES = ("Damaged", "No cause", "Litter", "Rerun differs")
_COLUMNS = ("Trials", "Part done", "Temporary file", *_FAILURES)


def _announce_start(pipe: Connection) -> None:
    install = halting.install

    def install_and_announce() -> None:
        install()
        pipe.send(None)

    halting.install = install_and_announce


def started(scene: Scene) -> Run:
    """Return a run once it is past its imports, during which there is nothing to damage."""
    reader, writer = multiprocessing.Pipe(duplex=False)
    run = Run(scene, partial(_announce_start, writer))
    writer.close()
    reader.recv()
    return run


class Trials:
    def __init__(self, scene: Scene, chance: random.Random) -> None:
        self._scene, self._chance = scene, chance
        self._old, self._new = scene.rehearse()
        run, start = started(scene), time.perf_counter()
        run.wait()
        self._seconds = time.perf_counter() - start

    def one(self, number: signal.Signals) -> dict[str, bool]:
        scene = self._scene
        status, messages = self._halted(number)
        damaged, litter = scene.faults(self._old, self._new)
        now = {file: content for file, content in scene.files().items() if file not in litter}
        is_told = number == signal.SIGKILL or (
            status == 128 + number and _CAUSES[number] in messages and "Traceback" not in messages
        )
        if not is_told:
            print(f"{number.name} gave status {status}:\n{messages}", file=sys.stderr)
        rerun_status, _ = Run(scene).wait()
        stays = scene.faults(self._old, self._new)[1] if number == signal.SIGKILL else litter
        return {
            "Trials": True,
            "Part done": now not in (self._old, self._new),
            "Temporary file": bool(litter),
            "Damaged": bool(damaged),
            "No cause": not is_told,
            "Litter": bool(stays),
            "Rerun differs": rerun_status != 0 or scene.files() != self._new,
        }

    def _halted(self, number: signal.Signals) -> tuple[int, str]:
        """Try until a signal comes before the command has ended."""
        while True:
            self._scene.restore(self._old)
            run = started(self._scene)
            run.process.join(self._chance.uniform(0, self._seconds))
            if run.process.is_alive():
                with suppress(ProcessLookupError):
                    os.kill(run.process.pid, number)
            status, messages = run.wait()
            if status != 0:
                return status, messages


def measure(count: int, seed: int, folder: Path, files: int = 12) -> dict[str, Counter[str]]:
    """Return the counts for each command and signal."""
    chance, trials = random.Random(seed), {}
    for command in COMMANDS:
        (folder / command).mkdir()
        trials[command] = Trials(Scene.of(command, folder / command, files), chance)
    table: dict[str, Counter[str]] = defaultdict(Counter)
    # Four commands and three signals, so twelve trials in a row hold every pair.
    for command, number in islice(zip(cycle(COMMANDS), cycle(_CAUSES)), count):
        table[f"{command} | {number.name}"].update(trials[command].one(number))
    return dict(sorted(table.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        table = measure(arguments.trials, arguments.seed, Path(folder).resolve())
    total = table["all |"] = sum(table.values(), Counter())
    print("| Command | Signal |", " | ".join(_COLUMNS), "|")
    print("|---" * (len(_COLUMNS) + 2) + "|")
    for label, counts in table.items():
        print(f"| {label} |", " | ".join(str(int(counts[column])) for column in _COLUMNS), "|")
    sys.exit(any(total[column] for column in _FAILURES))


if __name__ == "__main__":
    main()
