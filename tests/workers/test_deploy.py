"""Docker is not run. These check the files with their own tools, and what the docs promise of them."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from tests.support.cluster import environment, exported_names
from tests.support.servers import find_program, free_port, wait_until
from tests.support.shop_web import shop_names
from workers.settings import Settings

DEPLOY = Path(__file__).parents[2] / "deploy"
KAIMU_PROGRAM = str(Path(sys.executable).with_name("kaimu"))
SECRETS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "SEARXNG_SECRET", "CONSOLE_PASSWORD")


def test_compose_is_checked_closed_and_has_no_default_password():
    text = (DEPLOY / "compose.yaml").read_text()
    services = yaml.safe_load(text)["services"].values()
    assert all("healthcheck" in service for service in services)
    assert all(port.startswith("127.0.0.1:") for service in services for port in service.get("ports", []))
    assert set(re.findall(r"\$\{(\w+)(..)", text)) == {(name, ":?") for name in SECRETS}
    assert {name.lower() for name in re.findall(r"KAIMU_(\w+):", text)} <= set(Settings.model_fields)
    assert "json" in yaml.safe_load((DEPLOY / "searxng.yml").read_text())["search"]["formats"]


def test_compose_accepts_the_file_only_with_its_secrets(tmp_path):
    command = [find_program("docker-compose", "docker-compose"), "config", "--quiet"]
    shutil.copy(DEPLOY / "compose.yaml", tmp_path)
    (tmp_path / "kaimu.env").touch()

    def is_accepted(secrets):
        return subprocess.run(command, cwd=tmp_path, env=dict.fromkeys(secrets, "x")).returncode == 0

    assert is_accepted(SECRETS) and not is_accepted(SECRETS[1:])


def test_systemd_accepts_the_units(tmp_path):
    program = find_program("systemd-analyze", "systemd")
    shutil.copytree(DEPLOY / "systemd", tmp_path, dirs_exist_ok=True)
    units = list(tmp_path.glob("*.service"))
    for unit in units:
        unit.write_text(unit.read_text().replace("/opt/kaimu/bin/kaimu", KAIMU_PROGRAM))
    result = subprocess.run([program, "verify", *units], capture_output=True, text=True)
    assert (len(units), result.returncode) == (3, 0)
    assert "kaimu" not in result.stderr


def test_the_local_cluster_crawls_exports_and_stops_whole(serve_shops):
    find_program("initdb", "postgresql")
    find_program("redis-server", "redis-server")
    web = serve_shops(4)
    ports = {f"CLUSTER_{name}_PORT": str(free_port()) for name in ("POSTGRES", "REDIS", "CONSOLE")}
    variables = environment(feeds=",".join(web.feeds), only_net="127.0.0.0/8", delay=0)
    with tempfile.TemporaryDirectory() as folder:
        # Under root, PostgreSQL runs as another user.
        Path(folder).chmod(0o755)
        variables |= {**ports, "CLUSTER_KAIMU": KAIMU_PROGRAM}
        with subprocess.Popen(
            DEPLOY / "cluster.sh", cwd=folder, env=variables, stderr=subprocess.PIPE
        ) as cluster:
            try:
                wait_until(
                    lambda: list(Path(folder).glob("exports/changes-*")) or cluster.poll() is not None, 300
                )
            finally:
                cluster.terminate()
            # This ends only when every process that shares the pipe has.
            log = cluster.stderr.read().decode()
        assert cluster.returncode == 0, log
        assert exported_names(Path(folder) / "exports") == shop_names(4)
        assert Path(folder, ".cluster/password").read_text() not in log
        assert not Path(folder, ".cluster/postgres/postmaster.pid").exists()
