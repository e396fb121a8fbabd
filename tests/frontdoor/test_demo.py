import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import kaimu
from tests.support import cluster

STATUSES = {
    "霧鹿麵舖": "open",
    "潮間帶書屋": "opening_soon",
    "雪見埕冰果室": "closed",
    "橘尾咖哩食堂": "moved",
}


def test_the_demo_prints_its_places_and_the_next_step(demo):
    process, store = demo
    places = {place["name"]: place["status"] for place in kaimu.places(store)}
    assert places.items() >= STATUSES.items()
    assert all(name in process.stdout for name in places)
    assert "kaimu run --city" in process.stdout


def test_the_demo_leaves_an_existing_store_alone(demo):
    process = cluster.kaimu("demo", "--store", demo[1])
    assert process.returncode == 1 and "exists" in process.stderr


def test_the_console_serves_the_places_while_their_sources_stay_up(tmp_path):
    def fetch(url):
        with build_opener(ProxyHandler({})).open(url, timeout=60) as reply:
            return reply.read()

    command = [sys.executable, "-m", "kaimu", "demo", "--console", "--port", "0"]
    variables = cluster.environment() | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=variables
    ) as process:
        try:
            line = next(line for line in process.stderr if b"The console is at" in line)
            assert "霧鹿麵舖".encode() in fetch(line.split()[4].decode() + "places")
            [store] = Path(tmp_path).glob("*/demo.db")
            place = next(place for place in kaimu.places(store) if place["name"] == "苔階咖啡")
            assert "苔階咖啡".encode() in fetch(place["source_url"])
        finally:
            process.terminate()
    assert process.returncode == 0
    assert not store.parent.exists()
