"""Pages that are broken, huge or made to be slow. Each is a function of its size in characters."""

from itertools import count, islice

ADDRESS = "台北市大安區復興南路二段148巷9號"
SHOP = f"<p>店名：霧鹿麵舖<br>地址：{ADDRESS}<br>"
#: What the patterns of each stage look for.
CUES = (
    "1|１|一|十|路|街|段|巷|號|之|樓|里|區|台北市|中山路|1號|1-|1、|1之|1 |中山路1號|地址：|店名：|電話：02-"
    "|02-2700-0000 |營業時間：|11:00-|週一至|公休|新開幕|霧鹿麵舖歇業|搬到|10月5日|2026/|下週|今天中午去吃"
    "|晚上|a|A |https://a.test/|a.|@|（|「|【霧】|。|~|-|_|#| |\n|😀|&|&#1|<|<a"
)


def run_of(unit, size):
    return unit * (size // len(unit))


def numbered(template, size):
    return "".join(map(template.format, islice(count(1), size // len(template.format(size)))))


def json_ld(script):
    return f'{SHOP}<script type="application/ld+json">{script}</script>'


def around_a_shop(cue):
    """The run stands before a shop, in its fields and after it."""

    def page(size):
        run = run_of(cue, size // 5)
        return f"<pre>{run}\n店名：霧鹿麵舖{run}\n{run}{ADDRESS}{run}\n營業時間：{run}"

    return page


MARKUP = {
    "empty": lambda size: "",
    "one long line": lambda size: SHOP + run_of("老闆說湯頭每天現熬", size),
    "long title": lambda size: f"<title>{run_of('霧鹿麵舖', size)}</title>{SHOP}",
    "many tags": lambda size: SHOP + run_of("<p>麵</p>", size // 2),
    "too many tags": lambda size: SHOP + run_of("<br>", size),
    "many headings": lambda size: numbered("<h2>麵舖{}</h2>", size) + SHOP,
    "many map links": lambda size: (
        SHOP + numbered('<a href="//maps.google.com/?q=25.0{},121.5">圖</a>', size)
    ),
    "deep": lambda size: run_of("<div>", size // 2) + SHOP,
    "deep, within the limit": lambda size: (
        run_of("<div>", size // 50) + run_of("<p>麵</x>", size // 2) + SHOP
    ),
    "openings in many sidebars": lambda size: SHOP + numbered("<nav>第{}間上週新開幕</nav>", size),
    "deep headings": lambda size: run_of("<h1><nav>", size // 50) + SHOP + run_of("麵", size),
    "deep <pre>": lambda size: run_of("<pre>\n麵", size // 10) + SHOP,
    "deep tables": lambda size: run_of("<table><td>", size // 2) + SHOP,
    "depth hidden by comments": lambda size: run_of("<div><!--</div>-->", size) + SHOP,
    "styles left open": lambda size: (
        numbered("<p><b id={}>", size // 500) + run_of("<p>麵", size // 2) + SHOP
    ),
    "many attributes": lambda size: f"<p {numbered('a{} ', size)}>{SHOP}",
    "unclosed comments": lambda size: SHOP + run_of("<!--麵麵麵麵", size),
    "unclosed script": lambda size: SHOP + run_of("<script>", size),
    "NUL bytes": lambda size: run_of("\0", size) + SHOP.replace("鹿", "鹿\0"),
    "lone surrogates": lambda size: "<meta charset=utf-8>" + SHOP + run_of("\ud800&#xdc00;", size // 2),
    "noncharacters": lambda size: run_of("\ufdd2\ufdd1\ufdd0&#xfdd1;", size) + f"<h1>霧鹿麵舖</h1>{SHOP}",
}
JSON_LD = {
    "JSON-LD cut short": lambda size: json_ld('{"name": "' + run_of("麵", size)),
    "JSON-LD deep": lambda size: json_ld(run_of("[", size)),
    "JSON-LD of wrong types": lambda size: json_ld(
        '[{"name": 7, "address": [[]], "datePublished": {}}, {"name": "霧鹿麵舖", "@type": [{}], "brand": [],'
        '"geo": {"latitude": "1e999", "longitude": []}, "telephone": [null], "url": "http://[",'
        '"openingHours": [7], "openingHoursSpecification": [{"dayOfWeek": [{}], "opens": 9}, 7],'
        f'"address": "{ADDRESS}"}}]'
    ),
    "JSON-LD escapes": lambda size: json_ld(
        f'{{"name": "霧鹿\\u0000麵舖&#{run_of("9", size)};", "address": "{ADDRESS}"}}'
    ),
    "JSON-LD surrogates": lambda size: json_ld(f'{{"name": "霧鹿\\ud800", "address": "{ADDRESS}"}}'),
    "JSON-LD many places": lambda size: json_ld(
        "[" + numbered('{{"name": "麵舖{0}", "address": "台北市中山區伊通街{0}號"}},', size // 12) + "0]"
    ),
}
ADDRESSES = {
    "1,900 addresses": lambda size: "".join(
        f"<p>霧鹿麵舖{n}店 今天中午新開幕 台北市中山區伊通街{n}號 02-2700-{n:04} 11:00-20:00</p>"
        for n in range(1, size * 19 // 10_000)
    ),
    "1,900 addresses on one line": lambda size: "".join(
        f"「麵舖{n}」於10月5日開幕台北市中山區伊通街{n}號" for n in range(1, size * 19 // 10_000)
    ),
    "1,900 addresses in long prose": lambda size: "".join(
        f"<p>{run_of(f'霧鹿麵舖{n}店今天中午新開幕，', 500)}台北市中山區伊通街{n}號"
        for n in range(1, size * 19 // 10_000)
    ),
    "too many addresses": lambda size: numbered("<p>台北市中山區伊通街{}號", size),
    "one address, many names": lambda size: numbered(f"<p>店名：麵舖{{}}<br>地址：{ADDRESS}", size // 16),
}
PAGES = MARKUP | JSON_LD | ADDRESSES | {f"a run of {cue!r}": around_a_shop(cue) for cue in CUES.split("|")}
