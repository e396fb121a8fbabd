"""The parts of a Taiwanese business name that say what it is, not which one it is."""

#: Two names that differ only in trade are different places: a clinic and the pharmacy beside it.
TRADES = {
    "clinic": "診所 醫院 內科 外科 小兒科 兒科 眼科 骨科 皮膚科 婦產科 復健科 耳鼻喉科 家醫科 身心 衛生所",
    "dentist": "牙醫診所 牙科診所 牙醫 牙科",
    "herbalist": "中醫診所 中醫",
    "pharmacy": "藥局 大藥局 藥師藥局 健保藥局 中西藥局 藥房 藥妝 藥品",
    "care": "居家護理所 護理之家 康復之家 醫事檢驗所 檢驗所 物理治療所 職能治療所 語言治療所",
    "school": "補習班 短期補習班 文理 技藝 語文 美語",
    "preschool": "幼兒園 幼稚園 托兒所",
    "lodging": "民宿 旅館 旅店 旅社 商旅 大飯店 酒店 會館 hotel hostel inn",
    "food": (
        "小吃店 小吃部 小吃 早餐店 早餐 早午餐 早點 餐廳 餐館 餐坊 餐酒館 餐飲店 餐飲 飲食店 食堂 小館 廚房 "
        "料理 美食館 美食坊 美食 食坊 素食館 素食 蔬食 麵食館 麵館 麵店 便當店 便當 自助餐 快餐 火鍋 鍋物 "
        "燒肉 居酒屋 拉麵 牛肉麵 咖啡館 咖啡廳 咖啡店 咖啡屋 咖啡坊 咖啡 甜點 烘焙坊 烘焙 麵包店 麵包坊 "
        "冷飲店 飲料店 茶飲 茶坊 茶鋪 冰店 酒吧 cafe caffe coffee restaurant bistro bakery kitchen bar"
    ),
    "": (
        "專賣店 專門店 工作室 工作坊 便利商店 商店 商行 商號 企業社 企業行 實業社 食品行 食品 企業 實業 "
        "事業 國際"
    ),
}
#: Places that hold many shops, whose names the shops borrow.
VENUES = "百貨 廣場 購物中心 商場 商城 市場 夜市 美食街 園區 車站 飯店 酒店 三越 sogo 微風 誠品 遠百 outlet"
COMPANY_FORMS = "股份有限公司 有限公司 股公司"
BRANCH_ENDINGS = "分公司 門市部 營業所 門市 分店 分班 分館 店 館"
#: A chain's first shop is often named with and without these.
HEAD_SHOPS = "創始總店 創始店 旗艦店 總店 本店 老店"
#: Registers put the owner and a licensing phrase before the name itself.
OWNER_PREFIX = r".{0,40}(?:附設(?:.{0,4}私立)?|私立|財團法人|社團法人)"
ANNEX = "附設"

#: The names under which chains are registered or spoken of, beside those in the list of brands.
CHAIN_NAMES = (
    "7-ELEVEN|7-11|統一超商|小七",
    "全家|全家便利商店|FamilyMart",
    "萊爾富|Hi-Life",
    "OK超商|OK|來來超商|OKmart",
    "全聯|全聯福利中心",
    "美廉社|三商家購",
    "星巴克|悠旅生活|統一星巴克",
    "麥當勞|和德昌|台灣麥當勞",
    "康是美|統一生活",
    "家樂福|家福",
    "肯德基|富利食品|台灣百勝肯德基",
    "摩斯漢堡|安心食品",
)

#: Characters that writers use for one another, and the one that stands for each.
VARIANT_CHARACTERS = (
    "臺舖麪麺裏峯羣綫鷄菓焼亀戸寿将沢薬鉄恆溫脣茘啓褔舘衆巿",
    "台鋪麵麵裡峰群線雞果燒龜戶壽將澤藥鐵恒温唇荔啟福館眾市",
)
VARIANT_WORDS = {"珈琲": "咖啡", "魯肉": "滷肉", "&": " and "}
