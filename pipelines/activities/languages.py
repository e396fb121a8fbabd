"""All that differs between the languages. Both use Penn-style tags, so the rest of the code is shared."""

import re
from dataclasses import dataclass

from pipelines.taiwan.cue_words import SHOP_VERBS
from pipelines.taiwan.date_words import ANY_DATE, TIME_WORDS

HAN = re.compile("[\u3400-\u9fff]")
LATIN_WORD = re.compile("[A-Za-z]+")


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    code: str
    corpus: str
    #: Words, or in a language without spaces the pieces that a segmenter joins into words.
    units: re.Pattern[str]
    has_spaces: bool
    #: Whether the corpus gives roles for every verb, so that a verb without any is a true negative.
    frames_every_verb: bool
    time_words: re.Pattern[str]
    #: Words that the corpus is too small to teach, by tag.
    known_words: dict[str, re.Pattern[str]]
    pronouns: frozenset[str]
    copulas: frozenset[str]
    stative_verbs: frozenset[str]
    #: Modal verbs and negations.
    unreal_markers: frozenset[str]
    place_markers: frozenset[str]
    from_and_to: tuple[str, str]


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ENGLISH = Language(
    code="en",
    corpus="en_ewt",
    units=re.compile(
        r"(?i)(?:[a-z]\.){2,6}|\b(?:mrs?|ms|dr|inc|corp|co|ltd|st)\.|\d+(?:[.,:/]\d+)+|\b\w{1,8}?(?=n['’]t\b)|n['’]t\b"
        r"|['’](?:s|re|ve|ll|d|m)\b|\w+|([^\w\s])\1*"
    ),
    has_spaces=True,
    frames_every_verb=True,
    time_words=re.compile(
        r"\b(?:(?:19|20)\d\ds?|\d\d?[/:]\d\d?|(?:mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|tomorrow|tonight"
        r"|jan(?:uary)?|feb(?:ruary)?|march|april|june|july|aug(?:ust)?"
        r"|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
        r"|(?:minute|hour|day|week|weekend|month|year|decade|morning|afternoon|evening|night|time)s?"
        r"|spring|summer|autumn|winter|ago|now|then|recently|later|earlier|soon|already|again|always|often|still"
        r"|just|once|currently|finally|when|while|after|before|during|since|until)\b"
    ),
    known_words={},
    pronouns=_words(
        "i you he she it we they me him her us them u this that these those who which what one someone "
        "anyone everyone something anything everything nothing nobody"
    ),
    copulas=_words("be am is are was were been being 's 're 'm seem seems seemed"),
    stative_verbs=_words("have has had having 've possess possesses possessed own owns owned belong belongs"),
    unreal_markers=_words(
        "will would can could may might shall should must 'll 'd ca wo not n't n’t never no"
    ),
    place_markers=_words("in at near inside outside across throughout around"),
    from_and_to=("from", "to"),
)
CHINESE = Language(
    code="zh",
    corpus="zh_gsd",
    units=re.compile(r"[A-Za-z]+|\d+(?:[.,:/]\d+)*|\S"),
    has_spaces=False,
    frames_every_verb=False,
    time_words=TIME_WORDS,
    known_words={"NN": re.compile(f"{ANY_DATE.pattern}[代底初]?"), "VV": SHOP_VERBS},
    pronouns=_words("我 你 妳 您 他 她 它 牠 其 我們 你們 他們 她們 它們 牠們 這 那 此 自己"),
    copulas=_words("是 為 即 乃 就是 則是 也是 係"),
    stative_verbs=_words("有 擁有 具有 屬於 位於 沒有"),
    unreal_markers=_words(
        "將 會 能 可 可以 可能 要 應 應該 必須 預計 即將 不 未 沒 沒有 並未 不會 不能 無法"
    ),
    place_markers=_words("在 於 位於 至 到"),
    from_and_to=("從", "到"),
)
LANGUAGES = (ENGLISH, CHINESE)


def language_of(sentence: str) -> Language:
    """Chinese sentences often hold Latin names, and English ones now and then a Chinese name."""
    return CHINESE if len(HAN.findall(sentence)) > len(LATIN_WORD.findall(sentence)) else ENGLISH
