"""The replay web of the benchmark data, served on loopback for as long as it is needed."""

import argparse
import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.support.servers import free_port


@dataclass
class ReplayWeb:
    url: str
    feeds: list[str]
    pages: int
    log_path: Path | None

    @property
    def sources(self):
        return {"feeds": ",".join(self.feeds), "only_net": "127.0.0.0/8"}

    def read_log(self):
        return [json.loads(line) for line in self.log_path.read_text().splitlines()]


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds web/ and tools/")
    parser.add_argument("--warc", default="train.warc.gz", help="the file in web/ to serve")
    return parser


@contextmanager
def replay_web(arguments, log_path=None):
    port = free_port()
    command = [
        sys.executable,
        "-B",
        arguments.data / "tools/replay_web.py",
        arguments.data / "web" / arguments.warc,
    ]
    options = ["--port", str(port), *(["--log", log_path] if log_path else [])]
    # It prints a traceback whenever a client is killed.
    with subprocess.Popen(command + options, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            pages, url = int(server.stdout.readline().split()[0]), f"http://127.0.0.1:{port}"
            with build_opener(ProxyHandler({})).open(url) as index:
                feeds = index.read().decode().split()
            yield ReplayWeb(url, feeds, pages, log_path)
        finally:
            server.kill()
