"""Chinese numerals, as addresses and clock times write them."""

from functools import lru_cache

DIGITS = "〇一二三四五六七八九"
_VALUES = {digit: value for value, digit in enumerate(DIGITS)} | {"零": 0, "○": 0, "兩": 2, "壹": 1}
_UNITS = {"十": 10, "廿": 20, "卅": 30, "百": 100, "千": 1000}
CHINESE_NUMERALS = "".join([*_VALUES, *_UNITS])
_VALUES["O"] = 0


@lru_cache(maxsize=4096)
def read_numeral(numeral: str) -> int:
    """Read digits, numerals with units (一百二十三, 一百二) or numerals place by place (一二三)."""
    total = pending = 0
    last_unit = 1
    for character in numeral:
        if character in _UNITS:
            last_unit = _UNITS[character]
            total += (pending or 1) * last_unit
            pending = 0
        else:
            pending = pending * 10 + (int(character) if character.isdecimal() else _VALUES[character])
    # A lone digit after a unit counts in the next place down: 一百二 is 120, while 一百零二 is 102.
    if last_unit >= 100 and numeral[-2:-1] in _UNITS:
        pending *= last_unit // 10
    return total + pending


def write_numeral(number: int) -> str:
    """Spell a number as road names do: with 十 below a hundred, place by place from there on."""
    if not 10 <= number < 100:
        return "".join(DIGITS[int(digit)] for digit in str(number))
    tens, ones = divmod(number, 10)
    return f"{DIGITS[tens] if tens > 1 else ''}十{DIGITS[ones] if ones else ''}"
