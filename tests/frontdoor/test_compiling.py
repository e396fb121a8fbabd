import os
import subprocess
import sys

LOOPS = """
from numbers_used import STEP
from pipelines.compiling import compiled, inlined

@inlined
def stepped(number):
    return number + STEP

@compiled
def doubled(number):
    return 2 * stepped(number)
"""
SCRIPT = "from loops import doubled; print(doubled(1), len(doubled.stats.cache_hits))"


def run(folder, step, **variables):
    (folder / "loops.py").write_text(LOOPS)
    (folder / "numbers_used.py").write_text(f"STEP = {step}")
    variables = os.environ | {"NUMBA_CACHE_DIR": ""} | variables
    command = [sys.executable, "-Bc", SCRIPT]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, check=True)


def test_compiled_code_is_kept_until_a_constant_in_another_file_changes(tmp_path):
    assert [run(tmp_path, step).stdout.split() for step in (1, 1, 2)] == [["4", "0"], ["4", "1"], ["6", "0"]]


def test_loops_run_where_no_folder_can_be_written(tmp_path):
    # A file in a folder's place stops even root.
    (blocked := tmp_path / "__pycache__").touch()
    process = run(tmp_path, 1, HOME=str(blocked), XDG_CACHE_HOME=str(blocked))
    assert process.stdout.split() == ["4", "0"]
    assert "NUMBA_CACHE_DIR" in process.stderr
