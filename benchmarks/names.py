"""The name tagger on the labelled dev sentences, and the POI paper's comparison of seed filters."""

import argparse
from pathlib import Path

import orjson

from pipelines.addresses.finder import AddressFinder
from pipelines.names.fitting import MarkedPage, fit_paper_tagger, marked_sheets
from pipelines.names.persons import by_person_model
from pipelines.names.scoring import partial_match
from pipelines.names.seeds import Dictionary, by_surname, filtered_seeds, label_distantly, unfiltered_seeds
from pipelines.names.tagger import NameTagger
from pipelines.pages.archives import read_pages
from pipelines.pages.reader import read_page
from pipelines.pairs.corpus import Corpus
from pipelines.pairs.examples import labelled_sentences
from pipelines.records import Page

LABELS = Path(__file__).with_name("labels") / "dev_sentences.jsonl"


def dev_sentences(data):
    """One marked page for each sentence, with the rest of its page as context."""
    labels = {row["url"]: row["sentences"] for row in map(orjson.loads, LABELS.read_bytes().splitlines())}
    finder = AddressFinder(None)
    for page in map(read_page, read_pages(data / "web/dev.warc.gz")):
        addresses = [(match.start, match.end) for match in finder.find(page.text)]
        for (start, end), names in labelled_sentences(page, labels.get(page.url, {})):
            yield MarkedPage(page, addresses, [(start, end)], [(start + a, start + b) for a, b in names])


def alone(marked):
    [(start, end)] = marked.labelled
    names = [(first - start, last - start) for first, last in marked.names]
    return MarkedPage(Page("", marked.page.text[start:end]), [], [(0, end - start)], names)


def score_tagger(tagger, sentences):
    found, offsets = [], []
    for number, (sheet, stretches, _) in enumerate(marked_sheets(sentences)):
        apart = number * 2**32
        found += (tagger.best_names(sheet, stretches).astype(int) + apart).tolist()
        offsets += [offset + apart for offset in sheet.offsets]
    placed = zip(offsets, sentences, strict=True)
    return partial_match([(found, [(at + a, at + b) for at, marked in placed for a, b in marked.names])])


def seed_filters(corpus, data, sentences):
    names = [listed.name for rows in corpus.registry.values() for listed in rows]
    common = {*corpus.word_list("foods.tsv"), *corpus.word_list("categories.tsv"), *corpus.regions}
    common |= {region[:-1] for region in corpus.regions}
    unfiltered = unfiltered_seeds(names)
    by_rule = filtered_seeds(names, common, by_surname(corpus.word_list("surnames.txt")))
    by_model = filtered_seeds(names, common, by_person_model(data / "ner/train.iob2.gz"))
    dictionary = Dictionary(unfiltered)
    yield (
        "dictionary only",
        0.432,
        partial_match((dictionary.names_in(s.page.text), s.names) for s in sentences),
    )
    for label, in_paper, seeds, pages_a_short_seed in [
        ("unfiltered", 0.665, unfiltered, 1),
        ("L+SR", 0.770, by_rule, 1),
        ("L+SP", 0.788, by_model, 1),
        ("L+SP, ten pages a short name", 0.816, by_model, 10),
    ]:
        marked = list(label_distantly(corpus.pages, seeds, pages_a_short_seed=pages_a_short_seed))
        yield label, in_paper, score_tagger(fit_paper_tagger(marked), sentences)


def report(data, with_paper):
    in_context = list(dev_sentences(data))
    bare, shipped = list(map(alone, in_context)), NameTagger.load(None)
    rows = [
        ("shipped, on the page", None, score_tagger(shipped, in_context)),
        ("shipped, sentence alone", None, score_tagger(shipped, bare)),
    ]
    if with_paper:
        rows += seed_filters(Corpus(data, AddressFinder(None)), data, bare)
    print(f"{len(bare):,} sentences, {sum(len(marked.names) for marked in bare):,} names; partial match")
    print(f"{'':30}{'P':>7}{'R':>7}{'F1':>7}{'paper':>7}")
    for label, in_paper, score in rows:
        print(f"{label:30}", *(f"{value:6.3f}" for value in (*score, in_paper) if value is not None))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="The shipped name tagger on the labelled dev sentences.")
    parser.add_argument("--data", type=Path, required=True)
    report(parser.parse_args().data, with_paper=False)
