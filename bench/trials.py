"""Runs a tool on a planted fault, and notes when it reports ever shorter failures."""

import os
import re
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

import tools
from measure import CORES, BenchError, Build, Word, pinned

CAP_SECONDS = 3
SEEDS = range(1, 1 + int(os.environ.get("LISTCHECK_BENCH_SEEDS", 10)))
# libFuzzer's minimiser never ends by itself. It gives up after this many inputs with no gain.
MINIMISER_PATIENCE = 100_000
FAILURE = re.compile(rb'failed after (\d+) operations|"length": (\d+)')


@dataclass
class Trial:
    """One tool on one fault from one seed, on one core."""

    build: Build
    fault: str
    least: int
    seed: int
    cap: float | None
    core: int = 0
    folder: str = ""
    spent: float = 0
    length: int | None = None  # of the shortest failure so far
    seconds: float = 0  # until that one
    last_report: float = 0  # libFuzzer makes one for each smaller input, even of the same operations

    @property
    def peers(self) -> tools.Peers:
        return tools.Peers(self.build)

    def follow(self, command: list[Word]) -> None:
        """Notes each failure that the command reports, until it ends. With a cap, a shortest one ends it too."""
        started = time.perf_counter() - self.spent
        process = subprocess.Popen(pinned(command, [self.core]), cwd=self.folder, stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT, bufsize=0, start_new_session=True,
                                   env={**os.environ, "TMPDIR": self.folder})
        try:
            with selectors.DefaultSelector() as selector:
                selector.register(process.stdout, selectors.EVENT_READ)
                unread = b""
                while not self.is_over() and selector.select(self.cap and self.cap - self.spent):
                    block = process.stdout.read(1 << 16)
                    self.spent = time.perf_counter() - started
                    if not block:
                        break
                    lines, _, unread = (unread + block).rpartition(b"\n")
                    for peer, own in FAILURE.findall(lines):
                        self.note(int(peer or own))
            self.spent = time.perf_counter() - started
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()

    def note(self, length: int) -> None:
        if length < self.least:
            raise BenchError(f"{self.fault} failed after {length} operations, so its witness is not the shortest")
        self.last_report = self.spent
        if self.length is None or length < self.length:
            self.length, self.seconds = length, self.spent

    def is_over(self) -> bool:
        return self.cap is not None and (self.length == self.least or self.spent >= self.cap)


def with_listcheck(trial: Trial) -> None:
    trial.follow([trial.build.program("planted_listcheck"), "check", trial.fault, "--seed", trial.seed, "--json"])


def with_libfuzzer(trial: Trial) -> None:
    trial.follow(trial.peers.libfuzzer_search(trial.fault, trial.seed, "-exact_artifact_path=found"))
    if not Path(trial.folder, "found").exists():
        return
    if trial.length is None:
        # A hang, which its target cannot report.
        trial.note(tools.moves_in(trial.fault, Path(trial.folder, "found")))
    if not trial.is_over():
        flags = ["-minimize_crash=1", f"-runs={MINIMISER_PATIENCE}", "found"]
        trial.follow(trial.peers.libfuzzer(trial.fault, trial.seed, *flags))


Tool = Callable[[Trial], None]
TOOLS: dict[str, Tool] = {
    "listcheck": with_listcheck,
    "`rc::state`": lambda trial: trial.follow(trial.peers.rc_state("default", trial.fault, trial.seed, 0)),
    "tuned `rc::state`":
        lambda trial: trial.follow(trial.peers.rc_state("tuned", trial.fault, trial.seed, CAP_SECONDS)),
    "libFuzzer": with_libfuzzer,
    "walking loop":
        lambda trial: trial.follow(trial.peers.loop("walking", trial.fault, trial.seed, CAP_SECONDS)),
}


def try_all(tool: Tool, trials: list[Trial]) -> list[Trial]:
    idle_cores: SimpleQueue[int] = SimpleQueue()
    for core in CORES:
        idle_cores.put(core)

    def try_one(trial: Trial) -> Trial:
        trial.core = idle_cores.get()
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as trial.folder:
                tool(trial)
        finally:
            idle_cores.put(trial.core)
        return trial

    with ThreadPoolExecutor(len(CORES)) as pool:
        return list(pool.map(try_one, trials))
