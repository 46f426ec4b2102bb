"""Runs the long trials: each NAME_soak.py here, or those that are named. The first argument is the build folder."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main(build: str, names: list[str]) -> int:
    known = sorted(path.stem.removesuffix("_soak") for path in HERE.glob("*_soak.py"))
    for name in set(names) - set(known):
        print(f"'{name}' is no trial; there are: {', '.join(known)}", file=sys.stderr)
        return 2
    environment = {**os.environ, "LISTCHECK_BUILD": build, "PYTHONPATH": str(HERE.parent / "cli")}
    modules = [f"{name}_soak" for name in names or known]
    return subprocess.run([sys.executable, "-B", "-m", "unittest", "-v", *modules], cwd=HERE, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
