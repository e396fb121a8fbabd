"""Trains the category model and compiles the list of chains."""

import csv
import random
from collections import Counter, defaultdict
from pathlib import Path
from zlib import crc32

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from pipelines.addresses.gazetteer import read_table
from pipelines.attributes.categories import WEIGHT_STEP, Categoriser, categories_named, name_grams
from pipelines.attributes.stage import MODEL
from pipelines.matching.names import fold
from pipelines.model_files import save_model
from pipelines.taiwan.categories import CATEGORIES, HIERARCHIES
from pipelines.taiwan.trade_words import CHAIN_NAMES, COMPANY_FORMS

#: A gram is kept only if this many different names have it, so that the model holds no name.
FEWEST_NAMES = 8
_MOST_OF_A_CATEGORY, _COMPOSED_FOR_A_WORD = 6000, 40
#: Pages write mostly of places to eat and drink, unlike the registry with its clinics and cram schools.
_MOST_OF_OTHER_CATEGORIES = 1500
#: These sources give no name as it stands on the sign.
_LEGAL_NAMES = ("gcis_cvs", "fda_kitchen")
_FILED_AS = {
    filed: name for name, category in CATEGORIES.items() for filed in category.filed_as.split("|") if filed
}

Example = tuple[str, str]


def train(data: Path, out: Path) -> dict[str, float]:
    generator = random.Random(0)
    named = _registry_examples(data, generator)
    held_out = [example for example in named if crc32(example[0][:2].encode()) % 20 == 0]
    training = sorted(set(named) - set(held_out))
    training += _composed_examples([name for name, _ in training], generator)
    names, labels = zip(*training, strict=True)
    vectorizer = CountVectorizer(analyzer=name_grams, min_df=FEWEST_NAMES, dtype=np.float32)
    classifier = LogisticRegression(C=3, max_iter=300, tol=1e-5).fit(vectorizer.fit_transform(names), labels)
    weights = np.vstack([classifier.intercept_, classifier.coef_.T]) / WEIGHT_STEP
    rounded = np.clip(np.rint(weights), -127, 127).astype(np.int8)
    categories, grams = classifier.classes_.tolist(), vectorizer.get_feature_names_out().tolist()
    save_model(
        out, MODEL, {"categories": categories, "grams": grams, "chains": _chains(data)}, weights=rounded
    )
    guesses = Categoriser(categories, grams, rounded).classify([name for name, _ in held_out])
    answers = [(answer, label) for (answer, _), (_, label) in zip(guesses, held_out, strict=True) if answer]
    right = sum(answer in (label, CATEGORIES[label].basic) for answer, label in answers)
    return {
        "names": len(training),
        "answered": len(answers) / len(held_out),
        "precision": right / len(answers),
    }


def _registry_examples(data: Path, generator: random.Random) -> list[Example]:
    """Labelled by the trade word in the name, or else by the registry's coarser class."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for row in read_table(data, "pois.csv.gz"):
        name = row["name"]
        if row["source"] not in _LEGAL_NAMES and not any(form in name for form in COMPANY_FORMS.split()):
            named, filed = categories_named(name), _FILED_AS.get(row["category"])
            if label := named[-1] if named else filed:
                labels[name][label] += 1
    by_category = defaultdict(list)
    for name, votes in labels.items():
        by_category[votes.most_common(1)[0][0]].append(name)
    examples = []
    for label, names in by_category.items():
        most = _MOST_OF_A_CATEGORY if HIERARCHIES[label][0] == "food_and_drink" else _MOST_OF_OTHER_CATEGORIES
        examples += [(name, label) for name in generator.sample(names, min(len(names), most))]
    return examples


def _composed_examples(names: list[str], generator: random.Random) -> list[Example]:
    """The registry has hardly a museum or a barber, so trade words are also put after borrowed stems."""
    stems = [name[:2] for name in names if not categories_named(name[:4])]
    return [
        (f"{stem}{word}", label)
        for label, category in CATEGORIES.items()
        for word in category.trade_words.split()
        for stem in generator.choices(stems, k=_COMPOSED_FOR_A_WORD)
    ]


def _chains(data: Path) -> dict[str, tuple[str, str | None]]:
    with (data / "registry/wordlists/brands_tw.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    chains: dict[str, tuple[str, str | None]] = {}
    for row in rows:
        # The list files the operators of bicycle schemes, city governments among them, as brands.
        if row["osm_category"] != "amenity/bicycle_rental":
            for form in filter(None, (row["name"], row["name_en"])):
                chains.setdefault(fold(form), (row["name"], _FILED_AS.get(row["osm_category"])))
    for names in CHAIN_NAMES:
        forms = [fold(form) for form in names.split("|")]
        chain = next((chains[form] for form in forms if form in chains), (names.partition("|")[0], None))
        chains |= dict.fromkeys(forms, chain)
    return chains
