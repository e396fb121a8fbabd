import json
import subprocess
import sys

from tests.support.cluster import environment


def operate(body, **settings):
    script = f"""
import signal, sys, time, typer
from kaimu.operations.process import operating

class Interrupted:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

try:
    with operating(None) as settings:
        {body}
except typer.Exit as end:
    sys.exit(end.exit_code)
"""
    return subprocess.run(
        [sys.executable, "-c", script], env=environment(**settings), capture_output=True, text=True
    )


def test_a_signal_that_lands_in_a_finaliser_still_stops_the_command():
    assert operate("Interrupted(); [time.sleep(0.1) for _ in range(600)]").returncode == 130


def test_a_crash_is_logged_as_json_with_no_secret():
    result = operate("raise ValueError(settings.broker)", broker="redis://:hunter2@queue", log_format="json")
    assert result.returncode == 1 and "hunter2" not in result.stderr
    assert json.loads(result.stderr)["traceback"].endswith("ValueError: redis://:***@queue")
