"""One fault that needs a full pool, found and minimised with no cap, beside plain libFuzzer."""

from statistics import median

from measure import BenchError, Build, print_table
from trials import SEEDS, TOOLS, Trial, try_all

FAULT = "soa-roots/full-reuses-cursor"
SHORTEST = 128


def main(build: Build) -> None:
    build.make("planted_listcheck", "bench_libfuzzer")
    results = {name: try_all(TOOLS[name], [Trial(build, FAULT, SHORTEST, seed, None) for seed in SEEDS])
               for name in ("listcheck", "libFuzzer")}
    if any(trial.length is None for trials in results.values() for trial in trials):
        raise BenchError(f"a tool ended without finding {FAULT}")
    met = {name: median(trial.seconds for trial in trials) for name, trials in results.items()}
    done = {name: median(trial.last_report for trial in trials) for name, trials in results.items()}
    heads = ["tool", "length", "first ran that trace, ms", "against listcheck", "minimised, ms", "against listcheck"]
    print_table(f"`{FAULT}`, uncapped: medians of {len(SEEDS)} seeds", heads, (
        [name, round(median(trial.length for trial in trials)), 1000 * met[name], met[name] / met["listcheck"],
         1000 * done[name], done[name] / done["listcheck"]]
        for name, trials in results.items()))
