"""Private Redis and PostgreSQL servers on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import pytest
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=90, interval=0.05):
    """Return the condition's first true value. The limit is generous, for loaded machines."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up after {seconds} s waiting for {condition}")
        time.sleep(interval)
    return value


def find_program(name, package):
    """A test that needs a missing program is skipped, except in CI."""
    debian_folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([*map(str, debian_folders), *os.get_exec_path()]))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}: apt-get install {package}")
    return found


class RedisServer:
    """Keeps nothing on disk, so a restart brings it back empty."""

    def __init__(self):
        self.program = find_program("redis-server", "redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([self.program, *options], stdout=subprocess.DEVNULL)
        wait_until(self.answers)

    def answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False

    def stop(self):
        self.process.kill()
        self.process.wait()

    def flush(self):
        self.client.flushall()

    def close(self):
        self.client.close()
        self.stop()


class PostgresServer:
    def __init__(self, **settings):
        self.programs = Path(find_program("initdb", "postgresql")).parent
        self.port = free_port()
        self.settings = {
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "fsync": "off",
            **settings,
        }
        self.folder = Path(tempfile.mkdtemp(prefix="kaimu-postgres-"))
        # PostgreSQL refuses to run as root.
        self.account = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}
        if self.account:
            shutil.chown(self.folder, "nobody")
        options = ["--no-sync", "--auth=trust", "--username=kaimu", "--encoding=UTF8", "--locale=C"]
        command = [self.programs / "initdb", *options, self.folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self.account)
        self.databases = 0
        self.start()

    def url(self, database):
        return f"postgresql://kaimu@127.0.0.1:{self.port}/{database}"

    def start(self):
        options = [f"--{name}={value}" for name, value in self.settings.items()]
        command = [self.programs / "postgres", "-D", self.folder, "-p", str(self.port), *options]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self.account)
        wait_until(self.answers)

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def stop(self):
        """Stop as in a crash: clients are cut off, and the next start replays the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self):
        self.databases += 1
        self._execute(f"CREATE DATABASE test_{self.databases}")
        return self.url(f"test_{self.databases}")

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)
