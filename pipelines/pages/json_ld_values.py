"""JSON-LD lets any property hold one value or a list of them."""


def values_in(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def strings_in(value: object) -> list[str]:
    return [text.strip() for text in values_in(value) if isinstance(text, str) and text.strip()]
