"""Stock wording of Taiwanese pages, from which training composes pages in many layouts. `|` parts choices."""

NAME_LABELS = "店名|店名|店家名稱|餐廳名稱|名稱|店家|餐廳|商家名稱|店舖|景點|Name"
ADDRESS_LABELS = "地址|地址|地址|店址|店家地址|餐廳地址|住址|位置|地點|門市地址|Add|Address|ADD|營業地點"
PHONE_LABELS = "電話|電話|訂位專線|聯絡電話|Tel|TEL|預約|店家電話|Phone"
HOURS_LABELS = "營業時間|營業時間|時間|營業|開放時間|Open|Hours"
EXTRA_LINES = (
    "官網：點我|粉絲團：{name}|FB：{name}|{name} Facebook|粉絲團：Facebook|文章：[URL]|{name}粉絲專頁|"
    "IG：請點此|平均消費：$250|公休日：週二|Google 地圖|查看地圖|4.5 (128則評論)|★★★★☆|均消 $300|"
    "今日營業: 11:00-21:00|現正營業|低消一杯飲料|咖啡 甜點 早午餐|捷運步行約5分鐘|推薦指數：★★★★|"
    "不限時 有插座|了解更多|收藏 分享|小吃、麵食|立即訂位"
)
LINK_LINES = (
    "官網：[URL]|官方網站：[URL]|FB：[URL]|食記：[URL]|文章：[URL]|[URL]|粉絲團：Facebook|官網 Facebook|"
    "FB粉絲團|網址：[URL]|粉絲專頁：請點我|完整文章|地圖|Facebook|官方FB：[URL]|菜單：[URL]"
)
VENUES = (
    "{area}百貨|新光三越|大遠百|微風廣場|{area}晶華酒店|{area}大飯店|{area}夜市|{area}黃昏市場|{area}商圈|"
    "環球購物中心|SOGO|{area}文創園區|誠品生活|{area}老街|{area}車站|三井OUTLET"
)
VENUE_TITLES = "{title} @ {venue}|{venue} {title}|{title}({venue})|{venue}美食｜{title}|{title}。{venue}"
INFO_HEADINGS = (
    "店家資訊|餐廳資訊|詳細資訊|相關資訊|基本資料|Info|INFORMATION|店家資料|交通資訊|怎麼去|景點資訊|後記"
)
NAME_ORNAMENTS = (
    "{}|{}|{}|{}|{}|【{}】|《{}》|「{}」|■ {}|◆{}|★{}★|📍{}|[{}]|- {} -|▶ {}|#{}|☕ {}|*{}|▲{}|►{}|◎{}"
)
NAME_SUFFIXES = (
    "{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}4.5|{} 4.2 (36)|{}3.9★|{}（{slogan}）|{} 店家資訊|{}資訊|關於{}|"
    "{}（官網）|{} (FB)|{} 營業資訊|{} ▎|{} |{}-|{}：|{}({food})|{} {food}|{}4.0(12)|{}5.0|{} 3.5"
)
NAME_REMARKS = "{}（{slogan}）|{}({food})|{}（{n}0年老店）|{}（{food}｜{slogan}）|{}({area})|{}-{slogan}"
ENTRY_HEADINGS = (
    "{name}|{name}|{name}|{name}{n}|{name} {n}人推薦|{name} {slogan}|▲{name}|{name}({food})|{n}. {name}|"
    "{n}.{name}|{n}、{name}|({n}){name}|No.{n} {name}|TOP{n}：{name}|【{name}】|{area}{food}推薦{n}：{name}|"
    "{area}美食｜{name}|{name}｜{slogan}|{name}：{slogan}|{name} - {food}|{slogan}「{name}」|"
    "{n}. {area} {name}|第{n}站：{name}|Day{n} 午餐 {name}|{name}（{area}）|{food}：{name}"
)
SLOGANS = (
    "在地人的口袋名單|巷弄裡的{food}|排隊也要吃的{food}|三十年老店|{area}必吃{food}|用心做好每一份{food}|"
    "平價大份量|老屋裡的午後時光|新鮮現做 每日限量|{area}人氣{food}|傳承三代的好味道|給你家的溫度|"
    "專業 誠信 親切|{area}{food}推薦|聚餐首選|官方網站|線上訂購|Since 1987"
)
LIST_TITLES = (
    "{area}美食懶人包|{area}{food}推薦{n}家|{area}一日遊行程|2021 {area}必吃清單|{area}兩天一夜吃什麼|"
    "精選{n}間{area}{food}|{area}新開幕店家整理|合作店家一覽|{area}{food} 搜尋結果|{area}散步地圖|得獎名單"
)
POST_TITLES = (
    "[{area}] {name}|【{area}美食】{name}|{name}｜{slogan}|{area}｜{name} {slogan}|{name}|{name} - {slogan}|"
    "[食記]{area}。{name}|{slogan}＊{name}|{area}{food}．{name}，{slogan}|{slogan}！{area}「{name}」|"
    "{name}@{area}|【開箱】{name}~{slogan}|{area}{name}|{name} {food}心得|{area}小旅行 Day{n}|{slogan}"
)
BLOGGERS = "小|阿|大|胖|貓|熊|兔|魚|豆|米|妮|咪|樂|安|糖|果|綠|橘|Amy|Leo|Momo|Kiki|Ray|Tina|Zoe|Ben"
BLOG_NAMES = (
    "{}的美食日記|{}愛吃鬼|{}的生活筆記|{}'s Blog|{}玩台灣|跟著{}吃喝玩樂|{}食旅|{}的部落格 :: 痞客邦 ::|"
    "{} Life|{}隨手記|{}美食網|{}新聞網|{}日報|{}地圖|{}好店指南"
)
BLOG_MENU = (
    "首頁|關於我|文章列表|分類|標籤|美食|旅遊|Home|About|Archives|Tags|搜尋|聯絡合作|北部美食|咖啡廳|生活"
)
SHOP_MENU = (
    "首頁|關於我們|最新消息|菜單|產品介紹|服務項目|門市資訊|聯絡我們|線上訂購|常見問題|交通位置|品牌故事|"
    "加盟專區"
)
SHOP_TITLES = (
    "{name}|{name}|{name}｜{slogan}|{menu} - {name}|{menu} ｜ {name}|{name} - {menu}|{area}{food}｜{name}|"
    "{name} {slogan}|{name}官方網站|{food} - {name}｜{slogan}|{area}{name}｜{food}、{slogan}|{menu}|"
    "歡迎光臨{name}"
)
COPYRIGHTS = (
    "© 2022 {}|Copyright © 2019 {} All Rights Reserved.|{} 版權所有|©{}. All rights reserved|"
    "© 2015-2024 {} ｜ Powered by WordPress|版權所有 © {}"
)
NEARBY_HEADINGS = "{area}美食|附近推薦|延伸閱讀|同場加映|更多{food}：|其他{area}小吃|順遊景點||"
SIDEBAR_HEADINGS = "延伸閱讀|熱門文章|最新文章|你可能也喜歡|相關文章|上一篇|Recent Posts|附近餐廳"
ASIDE_SENTENCES = (
    "停車資訊：{address}|特約停車場：{address}|開車可停{address}的停車場|原址：{address}|"
    "舊址在{address}，已經搬走了|(原本在{address})|導航請設{address}對面|以前開在{address}|"
    "開車可以停「{area}立體停車場」（{address}）|最近的停車場在{address}"
)
BRANCH_STEMS = (
    "新光三越|SOGO|大遠百|誠品|微風|車站|高鐵|站前|京站|夢時代|101|家樂福|環球|美術館|逢甲|西門|天母|公館|"
    "東區|創始"
)
BRANCH_KINDS = "店|店|店|店|店|門市|門市|總店|旗艦店|分店|館|本店|二店"
BRANCH_HEADINGS = (
    "{branch}|{branch}|{branch}|{branch}|{branch}：|◎{branch}|【{branch}】|={branch}=|{name} {branch}|"
    "{name}{branch}|{name}({branch})|{name}-{branch}"
)
TABLE_HEADERS = {
    "number": "編號",
    "name": "店家名稱",
    "address": "地址",
    "phone": "電話",
    "food": "類別",
    "area": "地區",
}
