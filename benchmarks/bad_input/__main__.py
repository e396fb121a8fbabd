"""Gives `kaimu extract` and the API bad input, then a good page, under a cap on memory and CPU time."""

import argparse
import os
import resource
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.bad_input.files import FILES
from benchmarks.bad_input.pages import PAGES, SHOP
from benchmarks.speed.measuring import KAIMU, attempt, measure

MOST_BYTES, MOST_SECONDS = 2 * 2**30, 30
API = "import kaimu, sys\nfor row in kaimu.extract(*sys.argv[1:], everything=True): print(row['url'])"
INTERFACES = {"command": [*KAIMU, "extract", "--all"], "API": [sys.executable, "-c", API]}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def write_page(page, size, path):
    path.write_bytes(page(size).encode(errors="surrogatepass"))


def try_file(command, bad, good):
    """Its cost, what came of it, and whether that was a result or a refusal with the good page read after."""
    with tempfile.TemporaryFile() as output:
        cost, status, errors = attempt([*command, bad, good], stdout=output, preexec_fn=cap)
        output.seek(0)
        lines = output.read().splitlines()
    went_on = bool(lines) and good.as_uri().encode() in lines[-1]
    if not went_on or status not in (0, 1) or "Traceback" in errors:
        return cost, f"FAILED with status {status}: {errors.strip()[-80:]}", False
    reason = errors.partition("\n")[0].partition(" is ")[2]
    return cost, f"{len(lines) - 1:,} lines; {reason or 'no message'}", True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="unused: the inputs are made here")
    parser.add_argument("--size", type=int, default=1_000_000, help="characters in each page")
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases with this in their names")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=INTERFACES)
    arguments = parser.parse_args()
    os.environ |= {"KAIMU_CONFIG": os.devnull, "OMP_NUM_THREADS": "1"}
    cases = FILES | {name: partial(write_page, page, arguments.size) for name, page in PAGES.items()}
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        bad, good = (Path(folder, name).resolve() for name in ("bad.html", "good.html"))
        good.write_text(SHOP, "utf-8")
        measure([*INTERFACES["command"], good])
        print(f"{'start-up included':32}{'through':9}{'CPU s':>6}{'peak MB':>9}  outcome")
        for name in (name for name in cases if arguments.only in name):
            cases[name](bad)
            for interface in arguments.through:
                cost, outcome, passed = try_file(INTERFACES[interface], bad, good)
                print(f"{name:32}{interface:9}{cost.cpu:6.1f}{cost.peak_mb:9.0f}  {outcome}", flush=True)
                failures += not passed
            bad.unlink()
    sys.exit(f"{failures} failed" if failures else 0)


main()
