import json

import pytest
from typer.testing import CliRunner

from kaimu.cli import app

LINES = "台北市信義區松高路11號5樓\n\n不是地址\n高雄市鹽埕區\n \n"


def run(*arguments, **options):
    result = CliRunner().invoke(app, ["address", *arguments], **options)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_arguments():
    [row] = run("台北市大安區忠孝東路四段216巷19弄7號2F")
    assert row["address"] == "臺北市大安區忠孝東路四段216巷19弄7號2樓"
    assert [row[part] for part in ("section", "lane", "alley", "number", "floor")] == [
        "4",
        "216",
        "19",
        "7",
        "2",
    ]
    assert (row["lat"], row["lon"]) == pytest.approx((25.040, 121.553), abs=0.003)


def test_each_line_gets_a_row():
    assert [row["geo_precision"] for row in run(input=LINES)] == ["interpolated", None, None, "district"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp950"])
def test_a_list_as_windows_saves_it(encoding):
    assert run(input=LINES.replace("\n", "\r\n").encode(encoding)) == run(input=LINES)
