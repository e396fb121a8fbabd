"""Telephone area codes, without the trunk prefix 0."""

#: Each county's own code comes first; the rest serve some of its border townships.
AREA_CODES = {
    "臺北市": ("2",),
    "新北市": ("2", "3"),
    "基隆市": ("2",),
    "桃園市": ("3", "2"),
    "新竹市": ("3",),
    "新竹縣": ("3",),
    "宜蘭縣": ("3",),
    "花蓮縣": ("3", "4"),
    "苗栗縣": ("37", "3", "4"),
    "臺中市": ("4",),
    "彰化縣": ("4",),
    "南投縣": ("49", "4"),
    "雲林縣": ("5",),
    "嘉義市": ("5",),
    "嘉義縣": ("5",),
    "臺南市": ("6",),
    "澎湖縣": ("6",),
    "高雄市": ("7", "6", "8"),
    "屏東縣": ("8", "7"),
    "臺東縣": ("89",),
    "金門縣": ("82",),
    "連江縣": ("836",),
}
#: Mobile, toll-free and internet numbers belong to no area.
NATIONWIDE = ("9", "80", "70")
