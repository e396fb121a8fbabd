"""Runs a process, and reports what it took with start-up included."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

KAIMU = [sys.executable, "-m", "kaimu"]
# A process's peak memory starts from its parent's, so a bare interpreter is the parent.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
cost = time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
print("\\0", *cost, os.waitstatus_to_exitcode(status), file=sys.stderr)
"""


class Cost(NamedTuple):
    seconds: float
    #: With its child processes.
    cpu: float
    #: Of the largest single process.
    peak_mb: float


def measure(command, stdin=os.devnull, stdout=os.devnull, **options):
    with Path(stdin).open("rb") as given, Path(stdout).open("wb") as out:
        cost, status, errors = attempt(command, stdin=given, stdout=out, **options)
    if status:
        sys.exit(f"{command} failed:\n{errors[-2000:]}")
    return cost


def attempt(command, **options):
    """Its cost, its exit status and its standard error."""
    launched = subprocess.run([sys.executable, "-Sc", LAUNCHER, *command], stderr=subprocess.PIPE, **options)
    errors, _, figures = launched.stderr.decode(errors="replace").rpartition("\0")
    *cost, status = map(float, figures.split())
    return Cost(*cost), int(status), errors


def median_of(times, command, **options):
    """After one run that fills the caches."""
    measure(command, **options)
    return sorted(measure(command, **options) for _ in range(times))[times // 2]


def print_header():
    print(f"{'':46}{'items':>9}{'seconds':>9}{'CPU s':>8}{'items/s':>9}{'peak MB':>9}")


def report(label, cost, items=1):
    rate = f"{items / cost.seconds:,.0f}" if items > 1 else ""
    print(f"{label:46}{items:9,}{cost.seconds:9.2f}{cost.cpu:8.2f}{rate:>9}{cost.peak_mb:9.0f}", flush=True)
    return cost


def verdict(claim, met):
    print(f"{claim}: {'met' if met else 'MISSED'}", flush=True)
