"""The Python API. Each call is timed in a new process, with its imports."""

import sys

from benchmarks.speed.inputs import ADDRESS, POST
from benchmarks.speed.measuring import measure, print_header, report
from benchmarks.speed.stores import crawl_settings

SENTENCE = "老闆上週六在台北開了霧鹿麵舖，我們今天中午去吃了紅油抄手。"
CALLS = 1_000


def calls(inputs):
    """The Python API."""

    def timed(label, code, items=1):
        report(label, measure([sys.executable, "-c", f"import kaimu\n{code}"]), items)

    measure([sys.executable, "-c", f"import kaimu; kaimu.extract_page({POST!r})"])
    print_header()
    timed("import kaimu", "")
    for files, pages in ((inputs.page, 1), (inputs.corpus, inputs.pages_in(inputs.corpus))):
        timed("extract", f"for _ in kaimu.extract({str(files)!r}): pass", pages)
    for name, given in (("extract_page", POST), ("activities", SENTENCE), ("timeslots", SENTENCE)):
        for times in (1, CALLS):
            timed(f"{name}, one call each", f"for _ in range({times}): kaimu.{name}({given!r})", times)
    table, lines, rows = inputs.registry()
    timed("addresses", f"kaimu.addresses({ADDRESS!r})")
    timed("addresses", f"kaimu.addresses(open({str(lines)!r}, encoding='utf-8'))", rows)

    store, out = str(inputs.folder / "api.db"), str(inputs.folder / "api.csv")
    with crawl_settings(inputs, inputs.corpus) as (settings, pages):
        timed("run", f"kaimu.run(store={store!r}, **{settings!r})", pages)
    for name in ("places", "changes"):
        timed(f"{name}, the first row", f"next(kaimu.{name}({store!r}))")
        timed(f"{name}, every row of that run", f"for _ in kaimu.{name}({store!r}): pass")
    timed("export, that run", f"kaimu.export({out!r}, {store!r})")
    for path, _, count in (inputs.registry(100), (table, lines, rows)):
        timed("import_base_map", f"kaimu.import_base_map({str(path)!r}, {store!r})", count)
