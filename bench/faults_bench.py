"""The planted faults: which tool finds each, how soon it has its shortest trace, and how short that is."""

import re
import tempfile
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median

import tools
from measure import BenchError, Build, Word, figure, print_table, run
from trials import CAP_SECONDS, SEEDS, TOOLS, Trial, try_all


def witness_text(trace: str) -> str:
    lines = []
    for step in trace.split("; "):
        repeated = re.fullmatch(r"for (\d+): (.*)", step)
        lines += [repeated[2].format(n=n).replace(", ", "\n") for n in range(int(repeated[1]))] if repeated else [step]
    return "\n".join(lines) + "\n"


def shortest_lengths(build: Build) -> dict[str, int]:
    """Each witness must fail at its last step with its fault, and hold without."""
    program = build.program("planted_listcheck")
    lengths = {}
    witnesses = tomllib.loads((Path(__file__).parent / "faults/witnesses.toml").read_text())
    for fault in tools.chosen(witnesses):
        with tempfile.NamedTemporaryFile("w", suffix=".trace") as file:
            print(witness_text(witnesses[fault]["trace"]), file=file, flush=True)
            sound = run(program, "replay", fault.split("/")[0] + "/unplanted", file.name, "--json").result
            faulty = run(program, "replay", fault, file.name, "--json", statuses=[1]).result
        lengths[fault] = faulty["failures"][0]["length"]
        if lengths[fault] != sound["ops"]:
            raise BenchError(f"the witness of {fault} fails before its last step")
    return lengths


def confirm_no_false_alarms(build: Build, faults: Iterable[str]) -> None:
    for structure in sorted({fault.split("/")[0] for fault in faults}):
        for name, tool in TOOLS.items():
            if try_all(tool, [Trial(build, f"{structure}/unplanted", 0, 1, 0.3)])[0].length is not None:
                raise BenchError(f"{name} accuses {structure} with no fault planted")


def cell(trials: list[Trial]) -> str:
    found = [trial for trial in trials if trial.length is not None]
    if not found:
        return "missed"
    milliseconds = figure(1000 * median(trial.seconds for trial in found))
    share = "" if len(found) == len(trials) else f", for {len(found)} of {len(trials)} seeds"
    return f"length {median(trial.length for trial in found):,.0f} in {milliseconds} ms{share}"


def summary(name: str, by_fault: list[list[Trial]], own: list[list[Trial]]) -> list[Word]:
    trials = [trial for group in by_fault for trial in group]
    pairs = [(theirs, ours) for theirs, ours in zip(trials, (trial for group in own for trial in group))
             if theirs.length == ours.length == ours.least]
    return [
        name,
        sum(all(trial.length is not None for trial in group) for group in by_fault),
        sum(all(trial.length is None for trial in group) for group in by_fault),
        f"{100 * sum(trial.length is not None for trial in trials) / len(trials):.1f}%",
        f"{100 * sum(trial.length == trial.least for trial in trials) / len(trials):.1f}%",
        median(theirs.seconds / ours.seconds for theirs, ours in pairs) if pairs else "-",
    ]


def main(build: Build) -> None:
    build.make("planted_listcheck", *tools.Peers(build).targets())
    lengths = shortest_lengths(build)
    confirm_no_false_alarms(build, lengths)
    results: dict[str, list[list[Trial]]] = {name: [] for name in TOOLS}

    def rows() -> Iterator[list[Word]]:
        for fault, least in lengths.items():
            for name, tool in TOOLS.items():
                results[name].append(try_all(tool, [Trial(build, fault, least, seed, CAP_SECONDS) for seed in SEEDS]))
            yield [f"`{fault}`", f"{least:,}", *(cell(by_fault[-1]) for by_fault in results.values())]

    title = f"Each fault: medians of {len(SEEDS)} seeds, within {CAP_SECONDS} s"
    print_table(title, ["fault", "shortest", *TOOLS], rows())
    heads = ["tool", "faults always found", "never found", "runs that found it", "runs at the shortest",
             "time against listcheck's, where both reach it"]
    print_table(f"All {len(lengths)} faults", heads,
                (summary(name, by_fault, results["listcheck"]) for name, by_fault in results.items()))
