"""Japanese, cut into morphemes by Janome."""

from functools import cache, lru_cache
from typing import Any, NamedTuple
from zlib import crc32

from pipelines.errors import KaimuError
from pipelines.records import TimeSlot
from pipelines.timeslots.cues import CueFinder, TimeWords
from pipelines.timeslots.languages import Language

DAY_PARTS: dict[TimeSlot, str] = {
    "morning": "朝 今朝 早朝 午前 けさ 明け方",
    "daytime": "昼 正午 午後 ひる 日中",
    "evening": "夕方 夕刻 夕暮 夕日 夕陽 夕焼 日没 日暮",
    "night": "夜 晩 今夜 昨夜 深夜 夜中 ゆうべ",
}
MEALS: dict[TimeSlot, str] = {
    "morning": "朝食 朝飯 朝めし 朝ご飯 朝ごはん",
    "daytime": "昼食 昼飯 午食 ひる飯 昼ご飯 昼ごはん ランチ",
    "evening": "",
    "night": "夕食 夕飯 夜食 晩飯 晩餐 晩ご飯 晩ごはん ディナー",
}
NOT_TIMES = "朝鮮 朝日 朝廷 帰朝 昼夜 " + " ".join(
    f"{last}時間" for last in "一二三四五六七八九十123456789１２３４５６７８９"
)
CONTENT = ("名詞", "動詞")
FUNCTION_WORDS = ("助詞", "助動詞", "記号")


class Morpheme(NamedTuple):
    lemma: str
    part_of_speech: str
    #: Tense, modality and negation: a function word itself, otherwise its class and conjugation.
    role: str


@cache
def japanese() -> Language:
    try:
        from janome.tokenizer import Tokenizer
    except ImportError as error:
        raise KaimuError("Japanese needs a tokeniser: pip install 'kaimu[japanese]'") from error
    tokenizer: Any = Tokenizer()

    @lru_cache(maxsize=2**15)
    def morphemes(text: str) -> list[Morpheme]:
        found = []
        for token in tokenizer.tokenize(text):
            part, detail, *_ = token.part_of_speech.split(",")
            role = token.surface if part in FUNCTION_WORDS else f"{part}{detail}{token.infl_form}"
            found.append(Morpheme(token.base_form, part, role))
        return found

    return Language(
        CueFinder(TimeWords(DAY_PARTS, MEALS, NOT_TIMES, "時", "に 頃")),
        words=lambda text: "".join(_as_character(found.lemma) for found in morphemes(text)),
        grammar=lambda text: "".join(_as_character(found.role) for found in morphemes(text)),
        content_words=lambda text: [
            found.lemma for found in morphemes(text) if found.part_of_speech in CONTENT
        ],
        diaries=True,
    )


def _as_character(unit: str) -> str:
    """One of the million code points above the Basic Multilingual Plane."""
    return chr(0x10000 + crc32(unit.encode(errors="replace")) % 0x100000)
