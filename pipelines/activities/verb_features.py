"""What the filter sees of a verb in its sentence, and what the slot tagger sees of each chunk."""

from bisect import bisect
from collections.abc import Callable

from pipelines.activities.conversion import NOT_STATEMENT
from pipelines.activities.languages import Language
from pipelines.activities.records import Chunk
from pipelines.activities.tagger import Rows, windows

DISTANCES = (1, 2, 3, 4, 6, 9, 14)
#: Chunks further than this from the verb fill no slot, which keeps a run-on sentence cheap.
REACH = 24
CONTENT = frozenset(("NP", "NPt", "ADJ", "ADV", "ADVt", "AUX"))
FUNCTION_TAGS = frozenset(("DT", "IN", "TO", "CC", "PRP", "DEC", "AS", "MD"))


def around(chunks: list[Chunk], verb: int) -> tuple[list[Chunk], int]:
    first = max(0, verb - REACH)
    return chunks[first : verb + REACH + 1], verb - first


def symbol(chunk: Chunk) -> str:
    """A chunk in brief: function words and punctuation as themselves, the rest by kind."""
    if chunk.kind in ("PP", "O"):
        return chunk.words[0]
    return chunk.kind + "t" * chunk.is_time


def _between(chunks: list[Chunk], first: int, second: int) -> list[Chunk]:
    return chunks[min(first, second) + 1 : max(first, second)]


def _voice(chunks: list[Chunk], verb: int, language: Language) -> str:
    helpers = {chunk.words[0] for chunk in chunks[max(0, verb - 2) : verb]}
    is_passive = "被" in helpers or (
        chunks[verb].tags[0] == "VBN" and not helpers.isdisjoint(language.copulas)
    )
    return "passive" if is_passive else chunks[verb].tags[0]


def _route(chunks: list[Chunk], index: int, verb: int) -> str:
    """The side, and the verbs and breaks on the way: a stand-in for a path through a parse tree."""
    passed = _between(chunks, index, verb)
    verbs = sum(chunk.kind == "VP" for chunk in passed)
    breaks = sum(chunk.tags[0] in (",", ".", "CC") for chunk in passed)
    return f"{'<=>'[(index >= verb) + (index > verb)]}{min(verbs, 2)}{min(breaks, 2)}"


def slot_rows(chunks: list[Chunk], verb: int, language: Language) -> Rows:
    predicate, voice = chunks[verb].words[0], _voice(chunks, verb, language)
    subject = subject_of(chunks, verb)
    symbols, rows, opener = [symbol(chunk) for chunk in chunks], [], "^"
    for index, (chunk, (a, b, c, d, e)) in enumerate(zip(chunks, windows(symbols, 2), strict=True)):
        route, head, first = _route(chunks, index, verb), chunk.words[-1], chunk.words[0]
        side, distance = route[0], bisect(DISTANCES, abs(index - verb))
        path = symbols[min(index, verb) : max(index, verb) + 1]
        nouns = min(sum(sign == "NP" for sign in path[1:-1]), 2)
        following = chunks[index + 1].words[-1] if index + 1 < len(chunks) else "$"
        opener = first if chunk.kind in ("PP", "O") or b == "," else opener
        stretch = [sign for sign in path[1:-1] if sign not in CONTENT][:3]
        rows.append(
            [
                *("bias", f"head {head}", f"first {first}", f"end {head[-1]}", f"side head {side}{head}"),
                *(
                    f"tags {side}{chunk.tags[0]} {chunk.tags[-1]}",
                    f"route {route} {c}",
                    f"far {side}{distance} {c}",
                ),
                *(
                    f"bc {side}{b} {c}",
                    f"cd {side}{c} {d}",
                    f"bcd {b} {c} {d}",
                    f"abc {a} {b} {c}",
                    f"cde {c} {d} {e}",
                ),
                *(
                    f"voice {voice} {route} {nouns} {c}",
                    f"verb {predicate} {side}{c}",
                    f"next {c} {following}",
                ),
                *(
                    f"opener {side}{opener}",
                    f"opener route {route} {opener} {c}",
                    f"route {route} {b} {c} {d}",
                ),
                *(
                    f"verb opener {predicate} {side}{opener}",
                    f"opener head {opener} {head}",
                    f"wide {side}{b} {c} {d} {e}",
                ),
                *(
                    f"subject {index == subject} {route} {voice}",
                    f"stretch {side} {stretch} {c}",
                    f"first route {first} {route}",
                ),
                f"path {side}{path}" if len(path) < 7 else "",
                f"near verb {side}{path[-3:] if side == '<' else path[:3]} {route} {c}",
            ]
        )
    return rows


def subject_of(chunks: list[Chunk], verb: int) -> int | None:
    """The nearest noun phrase before the verb that is no time and follows no preposition."""
    nouns = [index for index in range(verb - 1, -1, -1) if symbol(chunks[index]) == "NP"]
    free = (index for index in nouns if index == 0 or chunks[index - 1].kind != "PP")
    return next(free, nouns[0] if nouns else None)


def is_statement(chunks: list[Chunk]) -> bool:
    return all(NOT_STATEMENT.isdisjoint(chunk.words[0]) for chunk in chunks)


def filter_features(
    chunks: list[Chunk], verb: int, language: Language, is_entity: Callable[[Chunk], bool]
) -> list[str]:
    """The legible features of the paper's Table 2, and the words and routes that refine them."""
    word, tag = chunks[verb].words[0], _voice(chunks, verb, language)
    symbols = [symbol(chunk) for chunk in chunks]
    helpers = [word for chunk in chunks[max(0, verb - 3) : verb] for word in chunk.words]
    features = [
        *("bias", f"verb {word}", f"tag {tag}", f"statement {is_statement(chunks)}"),
        *(f"copula {word in language.copulas}", f"stative {word in language.stative_verbs}"),
        f"unreal {not language.unreal_markers.isdisjoint(helpers)}",
        f"has time {any(chunk.is_time for chunk in chunks)}",
        f"has location {any(sign in language.place_markers for sign in symbols)}",
        *(f"before {symbols[max(0, verb - size) : verb]} {tag}" for size in (1, 2, 3)),
        *(f"after {symbols[verb + 1 : verb + 1 + size]}" for size in (1, 2, 3)),
        *(f"helper {helper}" for helper in helpers[-3:]),
    ]
    time_routes = set()
    for index, chunk in enumerate(chunks):
        if chunk.is_time:
            time_routes.add(route := _route(chunks, index, verb))
            marker = symbols[index - 1] if index else "^"
            features += [f"time {route}", f"time {route} {chunk.words[-1]}", f"time {route} after {marker}"]
            features.append(f"time {route} {bisect(DISTANCES, abs(index - verb))} {chunk.kind}")
    subject = _subject_features(chunks, verb, language, is_entity)
    return features + subject + [f"{subject[0]} time {route}" for route in sorted(time_routes)]


def _subject_features(
    chunks: list[Chunk], verb: int, language: Language, is_entity: Callable[[Chunk], bool]
) -> list[str]:
    subject = subject_of(chunks, verb)
    if subject is None:
        return ["no subject"]
    noun = chunks[subject]
    other = next((index for index in range(verb + 1, len(chunks)) if symbol(chunks[index]) == "NP"), verb)
    tags = [tag for chunk in _between(chunks, subject, other) for tag in chunk.tags]
    return [
        f"pronoun {' '.join(noun.words) in language.pronouns}",
        f"entity {is_entity(noun)}",
        f"subject {noun.tags[-1]} {_route(chunks, subject, verb)}",
        f"subject at {bisect(DISTANCES, verb - subject)} {subject == 0}",
        f"second entity {other != verb and is_entity(chunks[other])}",
        f"words between {bisect(DISTANCES, len(tags))}",
        f"function words between {min(sum(tag in FUNCTION_TAGS for tag in tags), 4)}",
    ]
