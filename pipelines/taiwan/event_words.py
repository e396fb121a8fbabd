"""The words around a cue that tell whose event it is, whether it is claimed, and when and why."""

import re

from pipelines.records import EventKind

#: Word classes for the classifier. "plain" words say nothing, but are no other shop's name either.
CONTEXT_WORDS = {
    "recent": "NEW 最近 近期 近幾個月 這個月 近日 日前 前陣子 前一陣子 不久 沒多久 沒有多久 沒幾天 不算久 "
    "這陣子 前幾天 前不久 這幾天 近來 近月 甫 最新 全新 第一天 首日 第二天 首週 沒幾個月 沒有幾個月",
    "now": "目前 現在 如今 現已 正在 正值 適逢 趁 期間 階段 還在 現階段 即日起",
    "just": "剛 才 剛剛",
    "surprise": "終於 總算 竟然 居然 沒想到 發現 突然 無預警 看到 意外 悄悄 默默 低調",
    "already": "已 已經 早已",
    "ahead": "將 即將 預計 預定 準備 倒數 將於 將在 預告 快要 就要 在即",
    "official": "宣布 宣佈 宣告 公告 證實 確定 確認 正式 決定 表示 貼出 發文 告知 通知 聲明 啟事 盛大 歡慶 "
    "慶祝 隆重",
    "past": "之前 以前 先前 過去 當初 當年 當時 早年 早期 曾 曾經 那時 小時候 記得 最早 從前 早在 上次 "
    "的時候 時期 初期 昔日 那年",
    "later": "後來 之後 以後 後 隨後 接著 輾轉 歷經 經歷",
    "since": "至今 以來 迄今 到現在 多年 老店 老字號 週年 周年 一段時間 一陣子 歷史 很久 許久 年頭 創立 "
    "創業 自從",
    "former": "原本 本來 原先 前身 原址 舊址 舊店 原來的 上一家 上一間 前一家 前一間 前一個 前任 原為 前房客",
    "takeover": "接手 改成 換成 變成 取代 頂下 改開 改建 改為 取而代之 頂下來 承租",
    "neighbour": "這條街 對門 隔壁 對面 旁邊 樓上 樓下 隔鄰 對街 鄰居 斜對面",
    "area": "這一區 當地 在地 附近 鄰近 巷口 周邊 一帶 商圈 路上 街上 位於 位在",
    "other": "另一 另外 其他 別家 別的 那家 那間 某 同業 姊妹店 姐妹店 至於 對手 順帶一提 題外話",
    "many": "很多 許多 不少 好多 紛紛 陸續 一家家 幾家 幾間 多家 好幾 一堆 都 潮 一些 有些 相繼 一間間 "
    "接連 頻傳",
    "this": "我們店 這家 這間 本店 該店 此店 店家 小店 本館 本公司 他們 本門市 本餐廳 本院 敝店 這家店 "
    "這間店",
    "owner": "老闆 業者 店主 闆娘 老闆娘 主廚 負責人 店長 夫婦 夫妻 阿嬤 阿伯",
    "one": "一家 一間 有間 有家",
    "branch": "分店 二店 總店 創始店 旗艦店 門市 一號店 二號店 分館 品牌 集團",
    "trade": "店 館 屋 坊 舖 鋪 堂 樓 攤 鍋 麵 飯 餐廳 咖啡 咖啡廳 咖啡館 餐館 料理 火鍋 鍋物 早午餐 早餐 "
    "小吃 甜點 書店 食堂 小館 廚房 拉麵 牛肉麵 燒肉 烤肉 牛排 壽司 便當 麵包 烘焙 蛋糕 豆花 冰果室 冰店 "
    "飲料 漢堡 咖哩 居酒屋 行 酒館 酒吧 酒店 飯店 旅店 民宿 診所 藥局 超市 超商 賣場 戲院 排骨 滷味 雞排 "
    "水餃 Cafe cafe Coffee coffee 餐酒館 義大利麵 披薩 定食 丼飯 串燒 鐵板燒 炸雞 茶飲 手搖飲 冰淇淋 鬆餅 "
    "吐司 涮涮鍋 麻辣鍋 熱炒 茶餐廳 專賣店 概念店",
    "style": "韓式 日式 義式 美式 法式 港式 泰式 台式 中式 越式 西式 韓國 日本 泰國 越南 韓系 日系 異國 平價 "
    "文青 網美 老宅 老屋 手作 手工 質感 複合式 連鎖 特色 創意 主題 精緻 頂級 高級 蔬食 素食 海鮮 親子 景觀 "
    "無菜單 吃到飽 個人 美食 新的",
    "rumour": "驚傳 外傳 流傳 遭爆 傳出 傳聞 謠傳 網傳 聽說 據說 傳言 盛傳 據傳 傳 疑似 風聲 耳聞 爆料 "
    "小道消息 網友說 有人說",
    "doubt": "不排除 好像 似乎 可能 應該 貌似 也許 或許 恐 恐怕 大概 考慮 不確定 不知 面臨 瀕臨 醞釀 打算 "
    "想過 念頭 評估 猶豫 危機 懷疑 說不定 原訂 原定",
    "mistaken": "以為 當作 誤以為 誤傳 誤會 差點 一度 險些 差一點 幸好 還好 好險 原來 虛驚 逃過 免於",
    "denial": "並非事實 未回應 未證實 謠言 改變心意 否認 澄清 闢謠 駁斥 不實 假消息 絕無 烏龍 假的 取消 "
    "撤回 子虛烏有 沒這回事 不屬實 打消 造謠 誤植 誰說 哪有 騙你 愚人節 開玩笑 黑白講 亂講",
    "not": "不算 並未 並沒有 沒有要 沒有 沒 不會 並非 不是 未 尚未 還沒 無意 不打算 沒打算 不 絕不 從未",
    "continuing": "開工 照常 正常營業 繼續 持續 仍 依舊 依然 還在營業 恢復 復業 重新 回歸 復活 重啟 回來 "
    "不受影響 沒影響 營業中 再開 重起爐灶 東山再起 復出 續約",
    "condition": "只要 拜託 再這樣 再漲 哪天 有一天 如果 若 要是 萬一 怕 擔心 擔憂 希望 否則 不然 免得 別 "
    "不要 千萬 一旦 就會 如因 假如 再不 以免 遲早 如有 如遇 回報 通報",
    "question": "嗎 ？ ? 是不是 是否 請問 有沒有 難道 會不會 何時 什麼時候",
    "intended": "本來要 原本要 本來想 原本想 本想 想去 要去 打算去 改來 轉戰 撲空",
    "temporary": "過年 盤點 數日 改善 幾天 暫時 暫停 暫 整修 裝修 改裝 裝潢 一日 休息 公休 店休 員工旅遊 "
    "颱風 春節 連假 消毒 勒令 短暫 停電 保養 施工 維修 除夕 暑假 寒假 臨時 每逢 夏季 冬季",
    "final": "永久 從此 不再 最後 再也 吃不到 不捨 可惜 遺憾 感謝 謝謝 回憶 陪伴 支持 再見 惋惜 把握 難過 "
    "有緣 絕響",
    "cause": "不得不 不堪 不續租 身體不好 不善 不足 疫情 影響 因素 上漲 成本 因 因為 由於 租約 退休 房租 "
    "租金 都更 不敵 虧損 接班 缺工 年事 到期 房東 擴大",
    "queue": "排隊 人潮 客滿 生意 熱潮",
    "clock": "每周 到的時候 點半 0點 1點 2點 3點 4點 5點 6點 7點 8點 9點 一點 兩點 三點 四點 五點 六點 七點 "
    "八點 九點 十點 二點 :00 :30 ：00 ：30 早上 上午 中午 下午 晚上 凌晨 傍晚 深夜 半夜 午夜 宵夜 每天 每日 "
    "每週 每晚 平日 假日 打烊 賣完 售完 提早 營業時間 分鐘 小時 太晚 一早",
    "headline": "【 [食記] ｜",
    "ceremony": "典禮 儀式 出席 致詞 主持",
    "festival": "節 展 特展 展覽 音樂會 比賽 大賽 錦標賽 運動會 全運會 燈會 市集 嘉年華 博覽會 影展 論壇 "
    "快閃 祭 晚會 開幕式 表演 課程",
    "venue": "百貨 商場 廣場 購物中心 夜市 車站 捷運 美食街 園區 三越 遠百 微風 市場 公園",
    "offer": "優惠 特惠 折 買一送一 免費 送 花籃 活動 嚐鮮 嘗鮮",
    "we": "我們",
    "moving": "搬 遷 新址 新店面",
    "person": "我 朋友 家人 公司 同事 我家 住 室友 同學 媽媽 自己",
    "thing": "商城 時段 部落格 攤位 菜單 新品 口味 餐點 商品 品項 停車場 外送 座位 官網 粉專 系統 冷氣 桌 "
    "盤 杯 湯 服務費 燈 櫃台 服務 二樓 這餐 晚餐 午餐 東西 服務生 店員 宅配 網站 套餐 "
    "接駁車 APP App 網購 教室 工廠 優惠券",
    "here": "至此 這兒 這裡 這邊 過來 現在的 此處",
    "from": "從 由 自",
    "plain": "驚傳無預警 的 所以 不過 但是 真的 因此 結果 營業 經營 開始 只好 忍痛 當天 消息 人氣 知名 名店 "
    "有名 超過 走過 大家 顧客 客人 臉書 各位 不錯 不同 不到 不用 不管 特別 一直 一下 可以 其實 覺得 知道 "
    "今天 這次 算是 就是 也是 而已 而且 雖然 關係 店面 位置 地址 電話 URL 被迫 最終 黯然 撐不住 撐不下去 "
    "實體 撐不過 不便 不想 傳了 傳到 傳給 傳統 傳承 傳說 狀態 原因 感覺 主要 還是 特地",
}
#: Little words, which make no name when they stand alone or at the edge of one.
PLAIN_CHARACTERS = "了在於也就是但而卻要會到起又還只僅很有和與及這把被說便並且今更個間家來去吃他它一啦囉喔 　"

_RELATED_HEADINGS = (
    "延伸閱讀 推薦閱讀 相關(?:閱讀|連結) 看更多 同場加映 大家都在看 隨機文章 標籤雲 猜[你您]喜歡 "
    "為[你您]推薦 相關推薦 編輯推薦 熱門(?:推薦|標籤|搜尋|關鍵字|排行) 文章(?:分類|列表|彙整) "
    r"其他人[也都還]看 網友[也都還]看 更多\w{0,8}(?:美食|餐廳|景點)(?:推薦|請|都?在|[:：▶►→])"
)
#: What follows these is links to other posts. Each choice starts with a plain character, which is faster.
RELATED_POSTS = re.compile(
    "|".join(
        (
            *_RELATED_HEADINGS.split(),
            *(
                f"{kind}(?:文章|新聞|報導|食記|貼文)"
                for kind in ("相關", "熱門", "人氣", "最新", "近期", "推薦", "其他", "更多")
            ),
            *(f"{way}一[篇則]" for way in "上下前後"),
            *(f"{you}(?:可能|也許|或許)[也還會]{{0,2}}(?:喜歡|想看|有興趣|感興趣)" for you in "你您"),
            r"\n\W{0,3}(?:附近|周邊|鄰近)的?(?:新開幕?的?|熱門|推薦)?(?:餐廳|店家|美食|景點|新開幕)(?![\w，])",
        )
    )
)
#: A post's title starts so, and after the page's own title it is a link to another.
LINKED_TITLE = re.compile(
    r"[【\[](?:[^】\]\n]{0,12}(?:推薦|美食|食記)[^】\]\n]{0,6}"
    r"|[台臺][北中南東]|新[北竹]|高雄|桃園|基隆|宜蘭|花蓮|苗栗|彰化|南投|雲林|嘉義|屏東)[】\]][^\n]*\Z"
)
#: After a cue in the body of a page, this makes it part of the title of a roundup elsewhere.
LINKED_ROUNDUP = re.compile(r"\w{0,8}(?:懶人包|總整理|特輯)")
#: What stands before and after an address that a place has left.
BEFORE_FORMER_ADDRESS = re.compile(
    r"(?:[舊原](?:地址|店址|址|店面?)|[從由自]"
    r"|(?:原[本先來]|原(?=[位在設])|(?<!\w)原)|本來|以前|之前|先前|過去|搬離|告別)"
    r"(?:是|為|的)?(?:開|設|位|座落|坐落)?[在於]?[\s:：(（「]{0,3}(?:\d{3,6} ?)?$"
)
AFTER_FORMER_ADDRESS = re.compile(r"[ (（的]{0,2}[舊原](?:址|店(?!址))(?! ?[:：])")
COMMON_CAUSES = re.compile(
    "租約|[房店]租|租金|房東|退休|年事|年紀|身體|健康|接班|後繼|缺工|人手|人力"
    "|疫情|虧損|都更|改建|拆除|成本|原物料|經營不善|生涯"
)
CAUSE_CLAUSE = re.compile(rf"(?<!\w)(?P<cause>\w{{0,12}}(?:{COMMON_CAUSES.pattern})\w{{0,12}})(?!\w)")
STATED_CAUSE = re.compile(
    r"(?:因為|由於|礙於|(?<![原主])因(?![此應而])|原因[是為:：]|受到?(?=[^\W]{2,10}(?:影響|衝擊))"
    r"|(?=不敵|不堪|難敵))"
    r"(?P<cause>[\w、]{2,24}?)(?:的?(?:關係|緣故)"
    r"|(?=\W|$|而|所以|將|已於|已在|已經|自\d|於\d|歇業|熄燈|結束|停止|決定|宣[布佈告]|只好|正式))"
)
#: After a closing, this means that what it is about comes next, as in 歇業的老戲院.
LEADS_TO_TOPIC = re.compile("的(?!公告|消息|原因|告示|決定)")
#: Just before a cue, these deny it. 還沒開幕 is left out, since that shop is about to open.
NEGATIONS = ("不算", "不算是", "不是", "並非", "並未", "並沒有", "不會", "不打算", "沒打算", "沒有要", "從未")
#: Just before a cue, this makes it a festival's. Marks and dates may stand between the two.
FESTIVAL = re.compile(
    r"(?:(?<![春秋午誕人親])節|[特影書畫個聯]展|展覽|嘉年華|燈會|博覽會|大賽|錦標賽|運動會)"
    r"(?:[將於在]|盛大|正式|隆重|熱鬧|[^\w\s，。！,]){0,5}$"
)
#: Just before a move, this makes it a thing's, as in 把日本的街景搬到店裡.
MOVED_THING = re.compile(r"把(?![店總本攤餐]|整[間家]店|工作室|\W)[^，,。！!\n]{1,16}$")
#: Just before a move, this puts it ahead.
MOVE_AHEAD = re.compile(r"(?:[會將要]|預計|準備|打算)[^\w，,。！!\n]{0,2}$")
#: A name in quotation marks.
QUOTED = re.compile("[「『《][^「『《」』》，。]{2,14}[」』》]")
#: After a place's name, this makes the subject something that the place has, as in …的頂樓酒吧.
OWN_PART = r"的(?!老闆|闆娘|業者|店[主長家面]|負責人|經營者|主人|第.代|門市|實體|臉書|粉|官方|最後)\w\w"
#: A cue that starts so and leads to a date is about the whole business, as 賣到 and 服務至 may not be.
TRADING = ("營業", "營運", "只開", "只做")
#: What shops also do every night.
DAILY_CLOSINGS = frozenset(("收攤", "關門", "關店", "閉店", "收店", "收了", "關了", "關閉", "閉館", "休業"))
#: After a cue, this takes the claim back.
CONTRADICTION = re.compile(r"\w{0,6}[，,\s](?:但|結果|其實|不過|可是)|\w{0,2}[:：] ?[無否]")
#: Just before a cue, this makes it one day's, as in 週日不再營業 and 本日已結束營業.
ONE_DAY = re.compile(r"(?:(?<![這本上下])(?:[週周]|星期|禮拜)[一二三四五六日天]就?|本日已?|今日已)$")
#: A title that gathers new places, and one that mixes them with others.
ROUNDUP = re.compile(
    r"懶人包|盤點|整理|清單|名單|精選|特輯|合集|一次看|一覽|攻略|推薦|排行|TOP|Top"
    r"|(?<![\d第])(?:\d\d?|[三四五六七八九十]) ?[間家選大]"
)
MIXED_ROUNDUP = re.compile("老店|老字號|[含及與和到、/+＋&]新|新開幕?[、/+＋&及與和到]|更新|不定期")
BRANCHING = re.compile("分店|[二三貳]號?店|門市|據點|展店|姊妹店")
#: A date before one of these is that of the writer's visit, or of the news, and not of the event after it.
OTHER_DOINGS = re.compile(
    "[來去][吃喝試嚐嘗訪逛到這]|經過|路過|發現|看到|造訪|用餐|消費|知道|介紹|分享"
    "|宣[布佈]|公告|發[布佈文]|表示|證實|貼出"
)
_OPENING, _CLOSING = "開[幕業張店]|創[立業]|成立|起家", "歇業|熄燈|結束營業|收掉|停業"
#: For each kind of cue, the other events that an earlier date may belong to.
OTHER_EVENTS: dict[EventKind, re.Pattern[str]] = {
    "opened": re.compile(_CLOSING),
    "closed": re.compile(_OPENING),
    "moved": re.compile(f"{_OPENING}|{_CLOSING}"),
}
#: What may stand between a cue and a date or a length of time after it.
LEADS_TO_DATE = re.compile(
    r"(?:(?:日期?|時間|年[份度]):?\n?|期間|至今|迄今|以來|到現在|到今天|不過|差不多|應該|雖然|算算|超過|邁入|長達"
    r"|短短|僅|只有|[還有的]"
    r"|[已經了才滿約剛也大概好像於在是為自從到至中（(:： 、，,]){0,6}"
)
#: A date after these is when something ends, such as an offer, or belongs to another sentence.
UNTIL = re.compile("[至到。]")
#: After a cue, these say that the writer was there in the place's first days.
FIRST_DAYS = re.compile("的?(?:第[一二三1-3][天日]|首日)")
VISIT_LABEL = re.compile("(?:消費|用餐|造訪|試吃)(?:時間|日期)[:： ]{0,3}")
#: A line that heads one branch in a chain's list, as in 頭份店（已結束營業）.
BRANCH_HEADING = re.compile(r"\W{0,3}\w{2,8}(?:店|門市|館|分院|院區|分校)(?![\w，。:：])")
#: A line that opens an entry with its place in a ranking.
RANK = re.compile(
    r"\n(?:第[\d一二三四五六七八九十]{1,3}[名站]|(?:名次|排名|No|NO|TOP|Top)[.:： ]{0,2}\d\d?(?!\d))"
)
ROAD = re.compile(r"\w\w(?:[路街]|大道)")
#: A branch, as in 板橋店 and 板橋旗艦店, with what is only a kind of shop left out.
BRANCH = re.compile(
    r"(\w[^\W本該此小老名商飯酒書麵啡餐品新分間家的開這關閉收料鍋點包當"
    r"食司物冰茶飲吃回肉服具髮衣鞋花果利體個在到是跟和了有進展好賣鎖艦念首邊"
    r"說把道完然現得就但而連整些每各全為想看聽問知讓被])"
    r"(?:旗艦|概念|首)?(?:分?店(?![員長裡內主名貓])|門市)"
)
