"""From a base map and a sample web to each day's changes, through the real crawler and the shipped models."""

import json
from contextlib import closing

from store.days import today_in_taiwan
from tests.support import shop_web

BASE_MAP = """\
編號,店名,地址
B1,石階拉麵,台北市中山區松江路300號
B2,山嵐麵屋,台北市士林區文林路5號
"""


def post(name, address, title, news):
    return (
        f"<html><head><meta charset=utf-8><title>{title}</title>"
        f'<meta property="article:published_time" content="{today_in_taiwan()}"></head>'
        f"<body><h1>{title}</h1><p>{news}</p><p>店名：{name}</p><p>地址：{address}</p></body></html>"
    )


FIRST_DAY = [
    post("霧鹿咖啡", "台北市大安區永康街12號", "永康街新開幕 霧鹿咖啡", "霧鹿咖啡上週新開幕，手沖很香。"),
    post("石階拉麵", "台北市中山區松江路300號", "[食記] 台北 石階拉麵", "石階拉麵的湯頭濃郁，值得排隊。"),
    post("木棉茶屋", "台南市中西區府前路一段20號", "[食記] 台南 木棉茶屋", "木棉茶屋的紅茶很順口。"),
]
SECOND_DAY = [
    post("石階拉麵", "台北市中山區松江路300號", "石階拉麵 (已歇業)", "石階拉麵已經在上個月結束營業了。"),
    post("山嵐麵屋", "台北市北投區光明路8號", "山嵐麵屋搬家了", "山嵐麵屋從士林區文林路5號搬到北投的新址。"),
    post("晴窗甜點", "台中市西區公益路68號", "台中新開幕 晴窗甜點", "晴窗甜點這週正式開幕。"),
]


def test_each_days_output_holds_only_that_days_changes(command, save, tmp_path, monkeypatch):
    monkeypatch.setattr(shop_web, "post", (FIRST_DAY + SECOND_DAY).__getitem__)
    command("import", save(BASE_MAP))

    def day(web, posts):
        web.posts = posts
        command("run", *web.flags, "--delay", "0")
        rows = map(json.loads, command("changes", "--cursor-file", tmp_path / "cursor").stdout.splitlines())
        return sorted(
            (row["name"], row["change"], row["novelty"], row["base_id"], row["base_change"]) for row in rows
        )

    with closing(shop_web.ShopWeb(0, sites=1)) as web:
        assert day(web, 3) == [
            ("木棉茶屋", "added", "missing", None, None),
            ("石階拉麵", "added", "known", "B1", None),
            ("霧鹿咖啡", "added", "newly_opened", None, None),
        ]
        assert day(web, 6) == [
            ("山嵐麵屋", "added", "known", "B2", "moved"),
            ("晴窗甜點", "added", "newly_opened", None, None),
            ("石階拉麵", "closed", "known", "B1", "closed"),
        ]
