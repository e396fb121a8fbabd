"""What to search for in Taiwan."""

#: Each phrase, with how much it is expected to yield beside the others until searches have shown it.
PHRASES = {
    "新開幕": 1.0,
    "試營運": 0.9,
    "新開幕 餐廳": 0.8,
    "新開幕 咖啡": 0.8,
    "新店報到": 0.7,
    "開幕優惠": 0.7,
    "即將開幕": 0.6,
    "歇業": 0.6,
    "搬家 新址": 0.6,
    "結束營業": 0.5,
    "搬遷": 0.5,
    "熄燈": 0.4,
}

#: For searches that match any part of a title, where 開幕 also finds 新開幕 and 即將開幕.
TITLE_PHRASES = ("開幕", "試營運", "歇業", "搬遷")

#: PTT's boards for each county. Those for districts go with their county.
PTT_BOARDS = {
    "臺北市": (
        "Taipei BigPeitou BigShiLin Daan Datong HsinYi Nangang Neihu SongShan Wanhua Wen-Shan Zhongshan "
        "Zhongzheng"
    ),
    "新北市": "BigBanciao BigSanchung HsinChuang HsinTien LinKou San-Ying ShuangHe Sijhih TamShui TuCheng",
    "基隆市": "Keelung",
    "桃園市": "Taoyuan ChungLi",
    "新竹市": "Hsinchu",
    "新竹縣": "Hsinchu",
    "苗栗縣": "Miaoli",
    "臺中市": "TaichungBun FengYuan",
    "彰化縣": "ChangHua",
    "南投縣": "Nantou",
    "雲林縣": "Yunlin",
    "嘉義市": "Chiayi",
    "嘉義縣": "Chiayi",
    "臺南市": "Tainan",
    "高雄市": "Kaohsiung FongShan",
    "屏東縣": "PingTung",
    "宜蘭縣": "I-Lan",
    "花蓮縣": "Hualien",
    "臺東縣": "Taitung",
    "澎湖縣": "PH-sea",
    "金門縣": "Jinmen",
    "連江縣": "Matsu",
}
