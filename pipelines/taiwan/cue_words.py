"""The words in which Taiwanese writers say that a place opened, closed or moved."""

import re

from pipelines.records import EventKind

_CAME_TO_TOWN = " ".join(
    f"來{town}{ending}"
    for town in ("台", "台灣", "台北", "台中", "台南", "高雄", "桃園", "新竹", "嘉義", "宜蘭", "花蓮")
    for ending in "了啦囉"
)
#: Cue words in families, with _ for a space. A family's words behave alike, so rare ones learn from
#: common ones. A cue only starts the question: the classifier decides what it says, and of whom.
CUE_FAMILIES: dict[str, tuple[EventKind, str]] = {
    "newly opened": (
        "opened",
        "新開幕 新開張 新開業 甫開幕 甫開張 甫開業 剛開幕 才開幕 剛開業 才開業 新鮮開幕 新店開幕 新店報報 "
        "new_open New_Open NEW_OPEN New_open NEW_Open NewOpen NEWOPEN 新OPEN 新open 新Open 新店報到 新店快報 "
        "新店速報 新店情報 新店開箱 新店登場",
    ),
    "newly": (
        "opened",
        "新開 新開設 新成立 新進駐 新登場 新落成 新誕生 新報到 最近開的 近期開的 新設立",
    ),
    "just": (
        "opened",
        "剛開 才開 甫開 開不到 剛開張 才開張 剛開店 開沒多久 開沒有多久 沒開多久 沒有開多久 開不久 "
        "開了沒多久 開沒幾 才營業 剛營業 剛營運 剛成立 剛開始營業 才開始營業 剛開始營運 才開始營運 "
        "開幕沒多久 開幕不久 開幕沒幾 開業沒多久 開業不久 開張沒多久 開張不久 剛進駐 甫進駐 甫成立",
    ),
    "trial": ("opened", "試營運 試營業 試營 試賣 試運營 soft_opening Soft_Opening SOFT_OPENING Soft_opening"),
    "opening": (
        "opened",
        "開幕 開始營運 正式營運 正式營業 正式開賣 開門迎客 重新開幕 重新開張 對外營業 grand_opening "
        "Grand_Opening GRAND_OPENING Grand_Open GRAND_OPEN Now_Open NOW_OPEN 對外營運 第一天營業 開慕 開幕慶",
    ),
    "trading": ("opened", "開張 開業 開館 開園 開診 開始營業 開店 重新出發 重新營業 重新開始營業 重新開業"),
    "inaugurated": ("opened", "啟用 揭牌 落成 剪綵 揭幕 重新開館 重新開園"),
    "opened a": (
        "opened",
        "開了一家 開了一間 開了家 開了間 開了這家 開了這間 多了一家 多了一間 多了家 多了間 出現了一家 "
        "出現了一間 又添一家 又添一間",
    ),
    "set up": ("opened", "開了 開設 開出 開來台 開分店 展店 拓點 設點 開啦 開囉"),
    "appeared": ("opened", "開的 開在 登場 亮相 開賣 問世 誕生 迎賓 迎客 開門營業 報到 OPEN Open"),
    "arrived": (
        "opened",
        "進駐 插旗 登台 登臺 進軍 首店 落腳 首館 首間門市 首家門市 首間分店 首家分店 開到台 開到高雄 開到新 "
        f"開到桃園 也吃得到了 {_CAME_TO_TOWN}",
    ),
    "new branch": (
        "opened",
        "新分店 新門市 新據點 新的分店 新分館 開新店 開了新店 開了分店 開二店 開了二店 開了第二 再開一",
    ),
    "new shop": (
        "opened",
        "新店 新店家 新品牌 新餐廳 新的店 新的餐廳 新咖啡廳 新咖啡館 新咖啡店 新的咖啡廳 新的咖啡館 "
        "新的咖啡店 新血 新面孔 最新力作 全新力作 新景點 新地標 新美食 新飯店 新旅店 新酒吧 新甜點店 生力軍",
    ),
    "ceased": (
        "closed",
        "歇業 結束營業 結束營運 結束經營 停止營業 停止營運 終止營業 終止營運 不再營業 永久停業 永久關閉 "
        "永久休業 熄燈 吹熄燈號 吹起熄燈號 倒閉 關門大吉 撤櫃 結業 停止經營 永久打烊",
    ),
    "shut": ("closed", "停業 休業 閉店 關店 收店 閉館 封館 關閉 關門 收攤 停止服務 拉下鐵門 撤店 撤點"),
    "gone": (
        "closed",
        "收掉 收了 收起來 倒了 倒掉 關了 關掉 不做了 沒做了 沒開了 不開了 不賣了 沒營業了 沒有營業了 "
        "人去樓空",
    ),
    "last day": (
        "closed",
        "營業到 營業至 營運到 營運至 只開到 只做到 只賣到 服務至 最後營業 最後一天 最後一日 最後一晚",
    ),
    "farewell": (
        "closed",
        "走入歷史 走進歷史 畫下句點 劃下句點 畫上句點 劃上句點 謝幕 退場 撤出 說再見 告別 功成身退 休止符",
    ),
    "moved to": (
        "moved",
        "搬到 搬至 搬來 搬過來 搬進 搬去 搬往 搬回 遷至 遷到 遷往 遷入 搬遷至 搬遷到 遷移至 遷移到 喬遷至 "
        "喬遷到 搬家到 搬家至 遷址至 遷址到 移師 遷徙 遷來 搬移到 搬移至 搬過去 搬遷過來",
    ),
    "moved": (
        "moved",
        "搬家 搬遷 遷移 遷址 移址 喬遷 遷店 搬新家 搬地點 搬了 換地方 換地點 換地址 換店面 換新址",
    ),
    "shifted": ("moved", "移至 移到 移往 換到"),
    "new site": ("moved", "現址 新址 新店址 新地址 新店面 新地點 新位置"),
}

#: Families whose words seldom mean anything but their event.
PLAIN_FAMILIES = ("newly opened", "newly", "just", "trial", "opening", "ceased", "moved to", "moved")
#: This family's words are as often said of dishes and hours, so they are cues only after a time like these.
NEEDS_TIME = "appeared"
TIME_BEFORE_CUE = re.compile(
    r"(?:[\d一二三四五六七八九十上下本這]個?月|\d[/／]\d|\d[)）]?日|今年|[年月][初底]|[上下本][週周]|最近|近期|日前|甫)"
    r"[^，,。！!\n]*(?<![打盛煮離展公分切敞])\Z"
)
#: Families that can head a list of new places.
ROUNDUP_FAMILIES = ("newly opened", "newly", "new shop")

#: Longer words that merely hold a cue.
NOT_CUES = (
    "新店區 新店市 新店線 新店溪 新店站 新店里 新店路 新店村 新店捷運 新店七張 新店大坪林 新店碧潭 "
    "新店小碧潭 新店人 住新店 小清新的店 新北新店 台北新店 市新店 新店店 新店員 新店長 新店名 新開發 新開放 "
    "新開始 新開啟 新開通 新開闢 重新開 剛開門 剛開始 剛開瓶 剛開封 剛開鍋 剛開學 剛開動 剛開機 才開門 "
    "才開始 才開放 才開動 才開心 才開車 才開口 才開吃 才開火 才開啟 才開封 才開發 才開瓶 打開了 離開了 "
    "展開了 放開了 解開了 公開了 分開了 避開了 切開了 化開了 煮開了 散開了 揭開了 拉開了 花開了 翻開了 "
    "吸收了 開封館 沒收了 接收了 回收了 多收了 加收了 酌收了 豐收了 醉倒了 跌倒了 摔倒了 顛倒了 打倒了 "
    "過關了 公開出 打開店 爆開了 試營造 轉移到 展現址 新開戶 交換到 更換到 兌換到 結業式 變遷 相關店 "
    "松山新店 推開店 離開店 撕開了 敲開了 睜開了 推開了 笑開了 清新的店 清新的咖啡 清新咖啡 創新的店 木新店 "
    "才開團 才開跑 剛開跑 搬來搬去 開店前 一開店 開店時 在開店 點開始營業 :00開始營業 :30開始營業 就開始營業 "
    "最後一天上 開了好多 開了好幾 開了不少 開了很 在新店 "
    "搬家公司 搬家服務 搬家費 搬家估價 精緻搬家 搬遷服務 搬遷費 喬遷賀 喬遷盆 喬遷花 喬遷送禮 喬遷禮 開幕盆 "
    "開幕花禮 開幕送禮 開幕賀 開幕禮品 開幕式 "
    "創新美食 最新美食 清新美食 最新景點 新店美食 新店景點"
)

#: The plainest verbs of shop news, which a tagger that learned from an encyclopaedia takes for nouns.
SHOP_VERBS = re.compile(
    "開幕(?![式典儀])|開張|開業|開設|試營運|進駐|插旗|展店|收購|併購"
    "|關閉|收掉|出售|歇業|停業|熄燈|結束營業|停止營業|倒閉|搬遷|喬遷|搬家|遷至|搬到|搬至"
)
