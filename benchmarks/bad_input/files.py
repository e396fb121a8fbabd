"""Files that are damaged, endless or far larger than they look. Each is written to the path it is given."""

import gzip
import random
import zlib

from benchmarks.bad_input.pages import SHOP
from tests.support.warc import response

GZIPPED = {"Content-Encoding": "gzip"}
MIB = 2**20


def bomb(mebibytes):
    """One gzip stream of zeros. It has no end, which no reader should reach."""
    packer = zlib.compressobj(wbits=31)
    first, later = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + later * (mebibytes - 1)


def between_good_pages(record):
    return response("http://a.test/1", SHOP) + record + response("http://a.test/2", SHOP)


def huge(path):
    with path.open("wb") as file:
        file.truncate(2**32)


def written(content):
    return lambda path: path.write_bytes(content())


FILES = {
    "4 GiB file": huge,
    "endless file": lambda path: path.symlink_to("/dev/zero"),
    "random bytes": written(lambda: random.Random(0).randbytes(MIB)),
    "gzip bomb": written(lambda: bomb(4096)),
    "gzip bomb in a WARC": written(
        lambda: between_good_pages(response("http://a.test/", bomb(4096), GZIPPED))
    ),
    "endless WARC header": written(lambda: gzip.compress(b"WARC/1.0\r\nWARC-Type: ") + bomb(4096)),
    "undecodable reply": written(lambda: between_good_pages(response("http://a.test/", SHOP, GZIPPED))),
    "truncated WARC": written(lambda: between_good_pages(b"")[:-40]),
    "truncated gzipped WARC": written(lambda: gzip.compress(between_good_pages(b"") * 1000)[:-40]),
}
