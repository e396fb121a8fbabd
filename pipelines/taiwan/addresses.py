"""The words of Taiwanese addresses and of their look-alikes, in the spelling that `fold` gives."""

#: Pairs of a variant or simplified character and the one that the index uses.
VARIANT_CHARACTERS = (
    "台臺 巿市 号號 衚衖 隣鄰 峯峰 舘館 脚腳 塩鹽 双雙 温溫 恒恆 菓果 鷄雞 濓濂 磘窯 豊豐 凉涼 猪豬 "
    "区區 县縣 乡鄉 镇鎮 邻鄰 楼樓 层層 东東 湾灣 园園 门門 义義 兴興 丰豐 华華 万萬 桥橋 龙龍 凤鳳 莲蓮 "
    "兰蘭 云雲 国國 复復 庆慶 爱愛 权權 长長 宁寧 罗羅 头頭 内內 马馬 芦蘆 树樹 营營 坜壢 寿壽 乐樂 广廣"
).split()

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

#: Words that no road or hamlet is named with, so that a name that holds one is running text.
PROSE = (
    "[的在於是從往到與及或和跟了著就也還有這那第靠近旁邊約搭乘站址]|捷運|公車|客運|位[於在]|附近|對面|"
    "[國省縣鄉市]道|公園|編號|門市|[分本總]店|[0-9一二三四五六七八九十][年月日]"
).replace("和", "")

#: What follows 號 where it numbers something other than a door.
NOT_A_DOOR = (
    "出入?口|入口|號?出站|[線碼誌稱召]|公車|巴士|公路|省道|國道|縣道|道路|快速|水門|月臺|碼頭|公園|倉庫|"
    "停車格|登山口|步道|電梯|套餐|餐(?![廳飲點館酒])|桌|橋|隧道|風球|門(?![口前牌市])"
)

#: Roads that are numbered themselves, and words that only happen to end like a road.
NOT_A_ROAD = "(?:[國省縣鄉市軌車頻通管知味步跑街]道|[網線走迷思套電鐵]路|逛街|上街|美食街|地下街)$"

#: Places outside Taiwan whose addresses are written in the same way.
ABROAD = (
    "香港|九龍|新界|澳門|氹仔|中環|上環|西環|灣仔|銅鑼灣|北角|尖沙[咀嘴]|旺角|佐敦|油麻地|深水埗|紅磡|觀塘|"
    "荃灣|元朗|屯門|大角咀|筲箕灣|鰂魚涌|柴灣|將軍澳|葵涌|長沙灣|"
    "中國|大陸|[^臺][^灣]省|自治區|上海|北京|天津|深圳|廣州|廈門|杭州|蘇州|成都|南京|重慶|武漢|西安|青島|"
    "珠海|東莞|昆山|福州|長沙|瀋陽|大連|昆明|浦東|"
    "日本|東京|大阪|京都|北海道|沖繩|福岡|名古屋|丁目|番地|韓國|首爾|釜山|新加坡|馬來西亞|吉隆坡|檳城"
)

ADDRESS_LABELS = "址|地點|位置|位[於在]|[Aa]dd(?:ress)?|ADD(?:RESS)?|📍"

#: How a named lane, estate or market between the road and the number ends.
LOCALITY_ENDINGS = "巷|弄|村|邨|莊|城|市場|商場|社區|別墅|國宅"
