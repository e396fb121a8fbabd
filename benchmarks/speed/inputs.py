"""The small and large inputs, each made when first asked for."""

import csv
import gzip
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

POST = """<title>[食記] 台北 霧鹿麵舖 新開幕</title><h1>霧鹿麵舖</h1>
<p>老闆上週六開了霧鹿麵舖，我們今天中午去吃了紅油抄手。</p>
<p>店名：霧鹿麵舖<br>地址：台北市大安區復興南路二段148巷9號<br>電話：02-2700-0000<br>營業時間：11:00-20:00</p>"""
ADDRESS = "台北市大安區復興南路二段148巷9號"


@dataclass
class Inputs:
    data: Path
    folder: Path
    quick: bool

    @cached_property
    def page(self):
        path = self.folder / "post.html"
        path.write_text(POST, "utf-8")
        return path

    @property
    def sample(self):
        return self.data / "web/dev.warc.gz"

    @property
    def corpus(self):
        return self.sample if self.quick else self.data / "web/train.warc.gz"

    def pages_in(self, warc):
        with gzip.open(warc) as lines:
            return sum(line.startswith(b"WARC-Target-URI:") for line in lines)

    def repeated(self, warc, times):
        path = self.folder / f"{times}-{warc.name}"
        with path.open("wb") as file:
            for _ in range(times):
                file.write(warc.read_bytes())
        return path

    def registry(self, most=None):
        """A CSV file of the registry's first rows, a file of their addresses, and how many there are."""
        most = most or (20_000 if self.quick else None)
        table, addresses = (self.folder / f"registry-{most}.{suffix}" for suffix in ("csv", "txt"))
        with (
            gzip.open(self.data / "registry/pois.csv.gz", "rt", encoding="utf-8", newline="") as source,
            table.open("w", encoding="utf-8", newline="") as table_file,
            addresses.open("w", encoding="utf-8") as address_file,
        ):
            reader, count = csv.DictReader(source), 0
            writer = csv.DictWriter(table_file, reader.fieldnames)
            writer.writeheader()
            for row in islice(reader, most):
                writer.writerow(row)
                print(*row["address"].split(), file=address_file)
                count += 1
        return table, addresses, count
