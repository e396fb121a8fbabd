"""Splits a name into brand and branch."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipelines.matching.names import fold
from pipelines.taiwan.trade_words import HEAD_SHOPS

_LONGEST_BRAND = 24
_BRANCH_ENDING = "(?:門市|分行|分館|店|館)"
#: These say what a shop sells, not which branch it is.
_KIND_OF_SHOP = re.compile(
    "(?:專[賣門]|小吃|飲食|早餐|[咖珈][啡琲]|料理|甜點|麵包|火鍋|[鍋便]當|燒肉|燒烤|海產|壽司|漢堡|牛排|豆漿|飲料|冰果|早午餐|選物|"
    "[麵飯酒餅冰書商旅茶餐小會菜食肉花老名物事術念化活意湯鍋粥點品])[店館]$"
)
_SEPARATORS = " \u3000–—－_|｜·‧•．@＠/(（[【)）]】-"
_SEPARATOR = f"[{re.escape(_SEPARATORS)}]"
_SET_APART = re.compile(rf"(.{{2,}}?){_SEPARATOR}+((?:(?!{_SEPARATOR}).){{2,12}}{_BRANCH_ENDING})")
_HEAD_SHOP = re.compile(f"(.{{2,}}?)({'|'.join(HEAD_SHOPS.split()[:-1])}|[一二三四五]號?店)")
_BRANCH = re.compile(rf"\w{{2,12}}{_BRANCH_ENDING}")


class Chain(NamedTuple):
    name: str
    category: str | None


class BrandAndBranch(NamedTuple):
    brand: str | None = None
    branch: str | None = None
    #: The category of a listed chain.
    category: str | None = None


NO_BRAND = BrandAndBranch()


class Brands:
    def __init__(self, chains: Mapping[str, Sequence[str | None]]) -> None:
        """`chains` leads from each folded name of a chain to its usual name and its category."""
        self._chains = {form: Chain(name or form, category) for form, (name, category) in chains.items()}
        self._openings = {form[:2] for form in chains}

    def read(self, name: str, aliases: Sequence[str] = ()) -> BrandAndBranch:
        """A business has a brand if it is a listed chain, or if its name has a branch."""
        business, branch = _split_branch(name, aliases)
        folded = fold(business)
        if folded[:2] in self._openings:
            for length in range(min(len(folded), _LONGEST_BRAND), 1, -1):
                chain, rest = self._chains.get(folded[:length]), folded[length:]
                if not chain or (rest[:1].isascii() and rest and folded[length - 1].isascii()):
                    continue
                glued = rest if not branch and _is_branch(rest) else None
                # 大心 is a chain, 大心麵館 someone else; longer names are seldom shared.
                if not rest or glued or (length > 2 and not folded[:length].isascii()):
                    return BrandAndBranch(
                        chain.name, branch or (glued and name[-len(glued) :]), chain.category
                    )
        return BrandAndBranch(business, branch) if branch else NO_BRAND


def _is_branch(text: str) -> bool:
    return bool(_BRANCH.fullmatch(text)) and not _KIND_OF_SHOP.search(text)


def _split_branch(name: str, aliases: Sequence[str]) -> tuple[str, str | None]:
    bare = name.rstrip(_SEPARATORS)
    if not bare.endswith(("店", "館", "門市", "分行")):
        return name, None
    splits = [
        (alias, bare[len(alias) :].lstrip(_SEPARATORS))
        for alias in aliases
        if bare.startswith(alias) and bare[-1] != "館"
    ]
    if found := _SET_APART.fullmatch(bare):
        splits.append((found[1], found[2]))
    if branches := [split for split in splits if _is_branch(split[1])]:
        return max(branches, key=lambda split: len(split[0]))
    found = _HEAD_SHOP.fullmatch(bare)
    return (found[1], found[2]) if found else (name, None)
