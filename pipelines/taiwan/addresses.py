"""The words of Taiwanese addresses and of their look-alikes, in the spelling that `fold` gives."""

#: Pairs of a variant or simplified character and the one that the index uses.
VARIANT_CHARACTERS = (
    "台臺 巿市 号號 衚衖 隣鄰 峯峰 舘館 脚腳 塩鹽 双雙 温溫 恒恆 菓果 鷄雞 濓濂 磘窯 豊豐 凉涼 猪豬 庒庄 "
    "藔寮 褔福 鳯鳳 爲為 丶、 区區 县縣 乡鄉 镇鎮 邻鄰 楼樓 层層 东東 湾灣 园園 门門 义義 兴興 丰豐 华華 "
    "万萬 桥橋 龙龍 凤鳳 莲蓮 兰蘭 云雲 国國 复復 庆慶 爱愛 权權 长長 宁寧 罗羅 头頭 内內 马馬 芦蘆 树樹 "
    "营營 坜壢 寿壽 乐樂 广廣 馆館"
)

#: Characters that are distinct in official names, and that writers mix up.
CONFUSED_CHARACTERS = (
    "州洲",
    "眉嵋",
    "嵌崁",
    "庄莊",
    "里裡裏",
    "后後",
    "復複",
    "和合",
    "寮療",
    "仔子",
    "藍籃",
    "埕珵",
)

#: Everyday names of counties, beyond the name without its 縣 or 市.
COUNTY_ABBREVIATIONS = {
    "北市": "臺北市",
    "北縣": "新北市",
    "桃市": "桃園市",
    "竹市": "新竹市",
    "竹縣": "新竹縣",
    "中市": "臺中市",
    "嘉市": "嘉義市",
    "南市": "臺南市",
    "高市": "高雄市",
    "馬祖": "連江縣",
}

#: Short names that writers stretch over a neighbouring county.
WIDER_SENSES = {"臺北": "新北市"}

#: Words that roads and hamlets are not named with, so that an unknown name with one is running text.
PROSE = (
    "[的在於是從往到與及或跟了著就也還這那靠近旁約搭乘吃址]|捷運|公車|客運|對面|編號|門市|[分本總]店|"
    "[國省縣鄉市]道|[0-9一二三四五六七八九十][年月日]"
)

#: Words that only happen to end like a road.
NOT_A_ROAD = "(?<!大)道$|[網線走迷思套電]路$|(?:逛|美食|商店)街$"

#: What follows 號 where it numbers something other than a door, even straight after a full address.
NEVER_A_DOOR = "出入?口|土地|信箱"
#: The same, after no more than a road or a place name.
SELDOM_A_DOOR = (
    "入口|出站|[線碼誌稱召桌橋]|公車|巴士|[公道]路|[省國縣]道|快速|水門|月臺|公園|倉庫|停車格|登山口|步道|電梯|"
    "隧道|套餐|餐(?![廳飲點館酒])|門(?![口前牌市])"
)

#: Places outside Taiwan whose addresses are written in the same way.
ABROAD = (
    "香港|九龍|新界|澳門|氹仔|[中上西下]環|灣仔|銅鑼灣|北角|尖沙[咀嘴]|旺角|佐敦|油麻地|深水埗|紅磡|觀塘|荃灣|"
    "元朗|屯門|大角咀|筲箕灣|鰂魚涌|柴灣|將軍澳|葵涌|長沙灣|跑馬地|西貢|沙田|金鐘|"
    "中國|上海|北京|天津|深圳|廣州|廈門|杭州|蘇州|成都|南京|重慶|武漢|西安|青島|珠海|東莞|昆山|福州|長沙|瀋陽|"
    "大連|昆明|浦東|日本(?!市)|東京|大阪|京都|北海道|沖繩|福岡|名古屋|橫濱|神戶|韓國|首爾|釜山|新加坡|馬來西亞"
)

ADDRESS_LABELS = "址|地點|位置|(?i:add(?:ress)?)|📍"

#: How a named lane, estate or market between the road and the number ends.
LOCALITY_ENDINGS = "巷|弄|村|邨|莊|城|市場|商場|社區|別墅|國宅|大廈"
