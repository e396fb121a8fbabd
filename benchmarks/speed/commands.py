"""The commands that need no store."""

import filecmp
import os
import sys

from benchmarks.speed.inputs import ADDRESS
from benchmarks.speed.measuring import KAIMU, measure, median_of, print_header, report, verdict

REPEATS = 5


def start(inputs):
    """Starting up."""
    one_page = [*KAIMU, "extract", inputs.page]
    print_header()
    report("python, doing nothing", median_of(REPEATS, [sys.executable, "-c", ""]))
    helping = report("kaimu --help", median_of(REPEATS, [*KAIMU, "--help"]))
    extracting = report("kaimu extract, one page", median_of(REPEATS, one_page))
    nothing_compiled = os.environ | {"NUMBA_CACHE_DIR": str(inputs.folder / "compiled")}
    report("kaimu extract, first run after an install", measure(one_page, env=nothing_compiled))
    report("kaimu demo", median_of(1, [*KAIMU, "demo"]))
    verdict("--help within 0.3 s", helping.seconds <= 0.3)
    verdict("one page within 1.5 s", extracting.seconds <= 1.5)


def extract(inputs):
    """`kaimu extract` on one core and on two."""
    measure([*KAIMU, "extract", inputs.page])
    print_header()
    for times in (1, 10):
        warc, pages = inputs.repeated(inputs.corpus, times), inputs.pages_in(inputs.corpus) * times
        outputs = {processes: inputs.folder / f"{processes}.jsonl" for processes in (1, 2)}
        one, two = (
            report(
                f"the corpus × {times}, --processes {processes}",
                measure([*KAIMU, "extract", "--processes", str(processes), warc], stdout=output),
                pages,
            )
            for processes, output in outputs.items()
        )
        speed_up = one.seconds / two.seconds
        print(f"two processes: {speed_up:.2f} times as fast")
    verdict("the same lines in the same order", filecmp.cmp(*outputs.values(), shallow=False))
    verdict("at least 1.7 times on two cores", speed_up >= 1.7)
    verdict("under 400 MB a process", max(one.peak_mb, two.peak_mb) < 400)


def address(inputs):
    """`kaimu address`, with positions, on one core."""
    _, lines, count = inputs.registry()
    print_header()
    report("one address", median_of(REPEATS, [*KAIMU, "address", ADDRESS]))
    cost = report("the registry", measure([*KAIMU, "address"], stdin=lines), count)
    verdict("at least 30,000 a second", count / cost.seconds >= 30_000)


def text(inputs):
    """The commands that read sentences."""
    print_header()
    for name in ("activities", "timeslots"):
        report(f"kaimu {name}, one page", median_of(1, [*KAIMU, name, inputs.page]))
        report(f"kaimu {name}", measure([*KAIMU, name, inputs.sample]), inputs.pages_in(inputs.sample))
    labels = inputs.data / "web/dev.labels.jsonl"
    cost = measure([*KAIMU, "evaluate", labels, inputs.sample])
    report("kaimu evaluate", cost, inputs.pages_in(inputs.sample))
