"""The parts of a composed page. A style is drawn once, and then repeats down the page as a site's does."""

from collections.abc import Iterable
from html import escape

import orjson

from pipelines.pairs.augmentation.materials import Materials, Shop
from pipelines.taiwan import page_phrases as phrases

LABELS = {"address": phrases.ADDRESS_LABELS, "phone": phrases.PHONE_LABELS, "hours": phrases.HOURS_LABELS}
ICONS = {"name": "🏠", "address": "📍", "phone": "☎", "hours": "⏰"}


def wrap(tag: str, *parts: str) -> str:
    return f"<{tag}>{''.join(parts)}</{tag}>"


def each(tag: str, parts: Iterable[str]) -> str:
    return "".join(wrap(tag, part) for part in parts)


class DetailsStyle:
    """How a site sets out a shop's name, address, phone and hours."""

    def __init__(self, materials: Materials, naming: str) -> None:
        """`naming` offers ways to give the name: as a `field`, a `line`, a `heading`, or `none`."""
        self._materials, pick = materials, materials.pick
        self.naming = pick(naming)
        self._labels = {
            kind: pick(choices) for kind, choices in {**LABELS, "name": phrases.NAME_LABELS}.items()
        }
        self._row = pick(
            "{label}：{value}|{label}：{value}|{label}：{value}|{label}: {value}|{label} : {value}|"
            "{icon}{label}：{value}|{icon} {value}|{value}|{value}|【{label}】{value}|{label}｜{value}|"
            "{label} {value}|▪{label}／{value}|<dt>{label}</dt><dd>{value}</dd>|"
            "<div>{label}</div><div>{value}</div>|{name}{label}：{value}"
        )
        self._joint = pick("<br>|<br>|<br>|<br>|<br>|<br>|<br>| | / |，|")
        self._kinds = ["address", *(kind for kind in ("phone", "hours") if materials.odds(0.7))]
        self._kinds += ["extra"] * materials.chance.choice([0, 0, 1, 1, 2])
        if materials.odds(0.5):
            materials.chance.shuffle(self._kinds)
        self._links = materials.some(phrases.LINK_LINES, 2) * materials.odds(0.4)
        self._extra, self._ornament = pick(phrases.EXTRA_LINES), pick(phrases.NAME_ORNAMENTS)
        self._suffix, self._heading = pick(phrases.NAME_SUFFIXES), pick("h2|h3|h4")

    def render(self, shop: Shop) -> str:
        materials = self._materials
        name, remark = materials.name(shop), materials.perhaps(materials.real.remarks, 0.3)
        remark = f"({shop.venue}{materials.pick('|B1|4樓|內')})" if shop.venue else remark
        # Writers leave out what they do not know, so the entries of one list differ.
        kinds = [kind for kind in self._kinds if kind == "address" or materials.odds(0.8)]
        values = {
            "name": name,
            "address": shop.address + remark,
            "phone": materials.phone(),
            "hours": materials.hours(),
        }
        rows = [
            materials.perhaps(materials.real.extras, 0.35) or self._extra.format(name=name)
            if kind == "extra"
            else self._row.format(
                label=self._labels[kind], value=values[kind], icon=ICONS[kind], name=name * (kind != "name")
            )
            for kind in ["name"] * (self.naming == "field") + kinds
        ]
        rows[self.naming == "field" : self.naming == "field"] = self._links
        suffix = materials.pick(phrases.NAME_REMARKS) if materials.odds(0.15) else self._suffix
        shown = self._ornament.format(suffix.format(name, **shop.words))
        heading = wrap(self._heading, shown) if self.naming == "heading" else ""
        return heading + wrap("div", self._joint.join([shown] * (self.naming == "line") + rows))


def json_ld(shops: Iterable[Shop]) -> str:
    things = [{"@type": "LocalBusiness", "name": shop.names[0], "address": shop.address} for shop in shops]
    return f'<script type="application/ld+json">{orjson.dumps(things).decode()}</script>'


def menu(materials: Materials, items: str) -> str:
    return wrap(materials.pick("nav|nav|ul"), each("li", materials.some(items, 7)))


def footer(materials: Materials, owner: str, *parts: str) -> str:
    notice = wrap("p", materials.pick(phrases.COPYRIGHTS).format(owner)) * materials.odds(0.85)
    return wrap(
        materials.pick("footer|footer|div"), *([notice, *parts] if materials.odds(0.3) else [*parts, notice])
    )


def document(materials: Materials, title: str, site_name: str, body: str) -> str:
    declared = f'<meta property="og:site_name" content="{escape(site_name)}">' * materials.odds(0.5)
    title = title.replace("｜", "|") if materials.odds(0.6) else title
    return f"<title>{title}</title>{declared}<body>{body}"
