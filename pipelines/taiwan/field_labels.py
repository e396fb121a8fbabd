"""The labels that Taiwanese pages put before a shop's details."""

FIELD_LABELS = {
    "name": "餐廳名稱 店家名稱 商家名稱 店鋪名稱 公司名稱 景點名稱 門市名稱 飯店名稱 民宿名稱 店名 名稱",
    "address": "餐廳地址 店家地址 營業地址 門市地址 公司地址 地址 住址 店址 新址 地點 位置 "
    "Address ADDRESS Add ADD",
    "phone": "訂位電話 聯絡電話 連絡電話 營業電話 店家電話 餐廳電話 訂位專線 電話 專線 手機 "
    "Phone Tel TEL tel",
    "hours": "營業時間 開放時間 營業時段 服務時間 門診時間 供餐時間 Hours",
    "closed_days": "公休日 公休時間 店休日 休息日 公休 店休",
    "website": "官方網站 官網 網址 網站 Website",
    "social": "粉絲專頁 粉絲團 粉絲頁 臉書 Facebook FB Instagram IG",
    "other": "消費時間 消費日期 用餐時間 用餐日期 造訪日期 每人平均價位 平均價位 價位 可否刷卡 有無包廂 "
    "推薦菜色 傳真 Fax FAX 交通 停車 備註 低消",
}
FIELD_KINDS = {label: kind for kind, labels in FIELD_LABELS.items() for label in labels.split()}

#: The words, of up to three tokens, that fill a shop's details between its name and its address.
DETAIL_WORDS = (
    "地址 住址 店址 位置 地點 電話 專線 手機 訂位 預約 聯絡 連絡 服務 傳真 營業 時間 開放 公休 店休 "
    "休息 無休 週一 週二 週三 週四 週五 週六 週日 周一 周二 周三 周四 周五 周六 周日 星期 禮拜 每週 "
    "每周 每天 每日 平日 假日 上午 中午 下午 晚上 凌晨 官網 官方 網站 網址 網頁 粉絲 粉絲團 粉絲頁 專頁 "
    "粉專 臉書 連結 地圖 食記 文章 店家 資訊 消費 日期 價位 平均 評論 今日 現正 均消 "
    "url http https www com tw facebook fb ig instagram google map tel add address phone open am pm"
)
