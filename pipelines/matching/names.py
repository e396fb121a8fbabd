"""Takes a place's name apart. No model is involved, so stored keys stay valid when models change."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pipelines.taiwan import trade_words

LONGEST_NAME = 80
# 信義館 is a branch, but 蔬食人文館 is the rest of a name.
_LONGEST_HALL = 4
_HAN = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0002ffff"


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_TRADE_OF = {word: trade for trade, words in trade_words.TRADES.items() for word in words.split()}
_TRADE_LENGTHS = sorted({len(word) for word in _TRADE_OF}, reverse=True)
_USUAL = dict(zip(*trade_words.VARIANT_CHARACTERS, strict=True)) | trade_words.VARIANT_WORDS
_VARIANT = re.compile(_any_of(_USUAL))
_MARKS = re.compile("[\u0300-\u036f'’`]")
_ONLY_IDEOGRAPHS = re.compile("[\u3400-\u4dbf\u4e00-\u9fff]+")
_WORD = re.compile(r"[^\W_]+")
_NOT_HAN, _NOT_LATIN = re.compile(f"[^{_HAN}]+"), re.compile("[^a-z0-9]+")
_OWNER = re.compile(trade_words.OWNER_PREFIX)
_COMPANY = re.compile(_any_of(trade_words.COMPANY_FORMS.split()))
_BRANCH_ENDING = re.compile(f"(?:{_any_of(trade_words.BRANCH_ENDINGS.split())})$")
_HEAD_SHOP = re.compile(f"(?:{_any_of(trade_words.HEAD_SHOPS.split())})$")
_BRACKETED = re.compile(r"[(（〈﹝](?:[^:：()（）]{0,3}[:：])?([^()（）〉﹞]{2,})")
_NUMBERED_SHOP = re.compile(r"[一二三四五六七八九\d]號?[店館]$")


class Name(NamedTuple):
    #: The whole name, folded and without punctuation.
    whole: str
    #: The part that tells this business from others: no owner, legal form, branch or trade word.
    core: str
    branch: str
    trade: str
    #: The core's Chinese and Japanese characters, and its Latin letters and digits.
    han: str
    latin: str
    #: It is a registered company's name, which need not resemble the sign over the door.
    is_company: bool
    #: It belongs to an owner whose name comes first, as a hospital's nursing home does.
    is_annex: bool

    @property
    def stem(self) -> str:
        """How the name begins, which most of its spellings share."""
        return self.han[:2] if len(self.han) > 1 else self.core[:4]


def words_of(text: str) -> list[str]:
    """Split at punctuation, with case, width, accents and variant characters folded away."""
    if not _ONLY_IDEOGRAPHS.fullmatch(text):
        text = unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text))).casefold()
    return _WORD.findall(_VARIANT.sub(lambda variant: _USUAL[variant[0]], text))


def fold(text: str) -> str:
    return "".join(words_of(text))


@lru_cache(maxsize=1 << 15)
def parse_name(name: str) -> Name:
    words = words_of(name[:LONGEST_NAME]) or [name[:LONGEST_NAME]]
    business, branch = _without_branch(words)
    owner = _OWNER.match(business)
    if owner and len(business) - owner.end() > 1:
        business = business[owner.end() :]
    core, trade = _without_trade(business)
    han, latin = _NOT_HAN.sub("", core), _NOT_LATIN.sub("", core)
    if han and latin:
        han, han_trade = _without_trade(han)
        latin, latin_trade = _without_trade(latin)
        trade = trade or han_trade or latin_trade
    whole, branch = "".join(words), without_branch_ending(branch)
    return Name(
        whole, core, branch, trade, han, latin, bool(_COMPANY.search(whole)), trade_words.ANNEX in whole
    )


def without_branch_ending(branch: str) -> str:
    return _BRANCH_ENDING.sub("", _HEAD_SHOP.sub("", branch))


def names_within(name: str) -> list[str]:
    """The name itself and, from 某某商行(市招:霧鹿咖啡), both names. A branch in brackets is no name."""
    bracketed = _BRACKETED.search(name[:LONGEST_NAME])
    if not bracketed or not bracketed.start():
        return [name]
    inner = parse_name(bracketed[1])
    is_branch = _BRANCH_ENDING.search(inner.whole) and not _last_trade_word(inner.whole)
    return [name] if is_branch else [name[: bracketed.start()], bracketed[1]]


def grams(text: str) -> frozenset[str]:
    """Pairs of Chinese characters and triples of Latin letters."""
    han, latin = _NOT_HAN.sub("", text), _NOT_LATIN.sub("", text)
    found = [han[start : start + 2] for start in range(max(len(han) - 1, 1))]
    found += [latin[start : start + 3] for start in range(max(len(latin) - 2, 1))]
    return frozenset(filter(None, found)) or frozenset([text])


def _without_branch(words: list[str]) -> tuple[str, str]:
    whole, last = "".join(words), words[-1]
    company = _COMPANY.search(whole, 1)
    if company and not _OWNER.match(whole, company.end()):
        return whole[: company.start()], whole[company.end() :]
    is_too_long = last.endswith("館") and len(last) > _LONGEST_HALL
    if len(words) > 1 and _BRANCH_ENDING.search(last) and not _last_trade_word(last) and not is_too_long:
        return "".join(words[:-1]), last
    ending = _HEAD_SHOP.search(whole, 2) or _NUMBERED_SHOP.search(whole, 2)
    return (whole[: ending.start()], ending[0]) if ending else (whole, "")


def _last_trade_word(text: str) -> str:
    return next((text[-length:] for length in _TRADE_LENGTHS if text[-length:] in _TRADE_OF), "")


def _without_trade(business: str) -> tuple[str, str]:
    trade = ""
    while (word := _last_trade_word(business)) and len(word) < len(business):
        trade = trade or _TRADE_OF[word]
        business = business[: -len(word)]
    return business, trade
