"""Times every interface on small and large inputs, with peak memory, and the main ones beside baselines."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import commands, library, stores
from benchmarks.speed.inputs import Inputs


def mining(inputs):
    """Mining with every stage on, beside the reference recipe."""
    _run_module("benchmarks.speed.mining", inputs.data)


def whole_run(inputs):
    """A whole crawl, beside plain Scrapy spiders."""
    _run_module("benchmarks.whole_run", inputs.data, "--warc", inputs.corpus.name)


def _run_module(name, data, *options):
    subprocess.run([sys.executable, "-m", name, "--data", data, *options], check=True)


SECTIONS = {
    "mining": mining,
    "start": commands.start,
    "extract": commands.extract,
    "address": commands.address,
    "text": commands.text,
    "store": stores.commands,
    "api": library.calls,
    "run": whole_run,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with web/, registry/ and tools/")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS, help="these sections alone")
    parser.add_argument("--quick", action="store_true", help="small inputs in place of the large ones")
    arguments = parser.parse_args()
    for name in [name for name in os.environ if name.upper().startswith("KAIMU_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, so a checkout gets some too.
        os.environ |= {"KAIMU_CONFIG": os.devnull, "PYTHONDONTWRITEBYTECODE": ""}
        inputs = Inputs(arguments.data.resolve(), Path(folder), arguments.quick)
        for name in arguments.only:
            print(f"\n## {name}: {SECTIONS[name].__doc__}", flush=True)
            SECTIONS[name](inputs)


main()
