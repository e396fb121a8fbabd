"""Each reader of a user's file, on the ending that makes the decoding library panic."""

from io import BytesIO

import pytest

from pipelines.addresses.lists import read_lines
from pipelines.errors import KaimuError
from pipelines.evaluation import read_labels
from store.exports.cursors import read_cursor
from tests.support.cluster import kaimu
from workers.settings_file import read_settings_file

CUT = b"<html><meta"


@pytest.fixture
def cut_file(tmp_path):
    (tmp_path / "cut").write_bytes(CUT)
    return tmp_path / "cut"


@pytest.mark.parametrize("read", [read_labels, read_cursor, read_settings_file])
def test_a_file_that_ends_in_a_meta_tag_is_named(read, cut_file):
    with pytest.raises(KaimuError, match="cut"):
        read(cut_file)


def test_a_base_map_that_ends_in_a_meta_tag_is_named(cut_file):
    process = kaimu("import", "--store", cut_file.with_name("kaimu.db"), cut_file)
    assert process.returncode == 1 and process.stderr.startswith(f"kaimu: cannot import {cut_file}")


def test_an_address_list_may_end_in_a_meta_tag():
    [lines] = read_lines(BytesIO("台北市中山區伊通街66號\n".encode() + CUT))
    assert (len(lines), lines[0]) == (2, "台北市中山區伊通街66號")
