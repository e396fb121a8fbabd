"""Overture's categories (August 2026), and the Taiwanese words and registry classes that stand for each."""

from typing import NamedTuple


class Category(NamedTuple):
    #: Overture's `basic_category`.
    basic: str
    #: Words in a name that leave little doubt.
    trade_words: str = ""
    #: The classes under which the registry files it, and OpenStreetMap's tags for it.
    filed_as: str = ""


CATEGORIES = {
    "restaurant": Category(
        "restaurant",
        "餐廳 餐館 食堂 廚房 料理 小館 鐵板燒 火鍋 鍋物 涮涮鍋 しゃぶしゃぶ 壽喜燒 "
        "麻辣鍋 羊肉爐 薑母鴨 咖哩 restaurant kitchen",
        "餐館、餐廳|一般餐廳|宴席餐廳|餐廳|吃到飽餐廳|amenity/restaurant",
    ),
    "taiwanese_restaurant": Category(
        "restaurant",
        "小吃 台菜 熱炒 便當 自助餐 滷肉飯 魯肉飯 雞肉飯 爌肉飯 牛肉麵 牛肉湯 麵線 "
        "肉圓 米糕 碗粿 臭豆腐 鹽酥雞 鹹酥雞 滷味 鵝肉 鴨肉 虱目魚 肉羹 肉焿 "
        "米粉湯 意麵 麵店 麵館 麵舖 麵鋪 麵攤 蚵仔煎 肉粽 刈包 蔥油餅 胡椒餅 潤餅",
        "麵店、小吃店|便當、自助餐店|餐食攤販|地方小吃",
    ),
    "chinese_restaurant": Category(
        "restaurant", "川菜 粵菜 江浙 湘菜 上海菜 烤鴨 燒臘 港式 飲茶 茶餐廳 中餐廳 客家菜"
    ),
    "dumpling_restaurant": Category("restaurant", "水餃 鍋貼 餃子 蒸餃 湯包 小籠包"),
    "japanese_restaurant": Category(
        "restaurant", "日本料理 日式料理 和食 割烹 丼 居酒屋 定食 烏龍麵 鰻魚飯 天婦羅 日式豬排"
    ),
    "sushi_restaurant": Category("restaurant", "壽司 寿司 鮨 sushi"),
    "ramen_restaurant": Category("restaurant", "拉麵 麵屋 らーめん ramen"),
    "korean_restaurant": Category("restaurant", "韓式 韓國料理 韓式料理 韓食"),
    "thai_restaurant": Category("restaurant", "泰式 泰式料理 泰國料理 泰國菜 thai"),
    "vietnamese_restaurant": Category("restaurant", "越南 越式 越南料理 越南小吃 河粉"),
    "indian_restaurant": Category("restaurant", "印度料理 印度餐廳 印度廚房 indian"),
    "italian_restaurant": Category(
        "restaurant", "義大利麵 義式料理 義式餐廳 義式廚房 義大利餐廳 義麵 pasta trattoria"
    ),
    "pizza_restaurant": Category("restaurant", "披薩 比薩 pizza pizzeria"),
    "burger_restaurant": Category("restaurant", "美式漢堡 手作漢堡 burger"),
    "steakhouse": Category("restaurant", "牛排 steak steakhouse"),
    "barbecue_restaurant": Category("restaurant", "燒肉 燒烤 烤肉 串燒 bbq"),
    "seafood_restaurant": Category("restaurant", "海產 海鮮 海鮮餐廳 活蝦"),
    "vegetarian_restaurant": Category("restaurant", "素食 蔬食 vegan"),
    "breakfast_and_brunch_restaurant": Category(
        "restaurant", "早餐 早午餐 早點 豆漿 蛋餅 brunch", "早餐店|早餐業"
    ),
    "fast_food_restaurant": Category("fast_food_restaurant", "速食 炸雞", "連鎖速食店|速食|速食業"),
    "cafe": Category("cafe", "咖啡 咖啡烘焙 珈琲 喫茶 cafe café caffe coffee", "咖啡廳|咖啡館"),
    "bubble_tea_shop": Category(
        "non_alcoholic_beverage_venue", "茶飲 手搖 飲料 冷飲 紅茶 奶茶 茶鋪", "飲料零售|調理飲料攤販"
    ),
    "tea_room": Category("non_alcoholic_beverage_venue", "茶館 茶藝 茶屋", "茶藝館"),
    "bakery": Category(
        "casual_eatery",
        "麵包 烘焙 餅舖 餅鋪 餅店 糕餅 貝果 bakery boulangerie",
        "西點麵包零售|糕餅麵包製造|糕餅|烘焙業|shop/bakery",
    ),
    "dessert_shop": Category(
        "casual_eatery", "甜點 甜品 蛋糕 豆花 愛玉 菓子 鬆餅 紅豆餅 湯圓 dessert patisserie pâtisserie"
    ),
    "shaved_ice_shop": Category("casual_eatery", "冰店 冰果 冰菓 剉冰 刨冰 雪花冰"),
    "ice_cream_shop": Category("casual_eatery", "冰淇淋 霜淇淋 gelato"),
    "bistro": Category("casual_eatery", "餐酒 bistro"),
    "bar": Category("bar", "酒吧 酒館 lounge bar pub", "飲酒店"),
    "convenience_store": Category("convenience_store", "便利商店 超商", "便利商店|shop/convenience"),
    "grocery_store": Category("food_and_beverage_store", "超市 雜貨店", "超市|量販/超市|shop/supermarket"),
    "food_and_beverage_store": Category("food_and_beverage_store", "茶行 茶莊 茶葉行 米行 水果行 菸酒 洋酒"),
    "market": Category("market", "市場 市集"),
    "night_market": Category("market", "夜市"),
    "shopping_mall": Category("shopping_mall", "購物中心 商場 outlet"),
    "department_store": Category("department_store", "百貨"),
    "shopping": Category("shopping", "選物 選品 文具 五金 家具 傢俱 家飾 玩具 銀樓", "購物"),
    "clothing_store": Category("fashion_and_apparel_store", "服飾 女裝 男裝 童裝", "shop/clothes"),
    "eyewear_store": Category("fashion_and_apparel_store", "眼鏡", "shop/optician"),
    "bookstore": Category(
        "books_music_and_video_store", "書店 書局 書房 書室 書屋 書坊 書舖 書鋪 書城", "shop/books"
    ),
    "florist": Category("flowers_and_gifts_store", "花店 花藝 花坊"),
    "pet_store": Category("animal_and_pet_store", "寵物用品 寵物生活館"),
    "drugstore": Category("pharmacy_and_drug_store", "藥妝", "藥妝|shop/chemist"),
    "pharmacy": Category("pharmacy_and_drug_store", "藥局 藥房", "藥局|藥師自營|amenity/pharmacy"),
    "outpatient_care_facility": Category("outpatient_care_facility", "診所 衛生所", "專科診所|西醫診所"),
    "dental_clinic": Category("dental_clinic", "牙醫 牙科 牙醫診所 牙科診所", "牙醫一般診所|牙醫診所"),
    "traditional_chinese_medicine": Category(
        "complementary_and_alternative_medicine", "中醫 中醫診所", "中醫一般診所"
    ),
    "hospital": Category("hospital", "醫院", "地區醫院|綜合醫院|醫院"),
    "veterinarian": Category("animal_or_pet_service", "動物醫院 獸醫"),
    "hair_salon": Category("personal_or_beauty_service", "髮型 髮廊 美髮 理髮 髮藝 hair"),
    "nail_salon": Category("personal_or_beauty_service", "美甲 nail"),
    "massage_therapy": Category("wellness_service", "按摩 養生館 足體"),
    "laundry_service": Category("laundry_service", "洗衣"),
    "gym": Category("gym", "健身 運動中心 fitness gym", "運動|leisure/fitness_centre"),
    "karaoke_venue": Category("music_venue", "ktv 卡拉ok", "視唱中心（ＫＴＶ）"),
    "movie_theater": Category("movie_theater", "影城 戲院 電影院", "amenity/cinema"),
    "hotel": Category("hotel", "旅館 旅店 商旅 行旅 大飯店 酒店 hotel", "旅館|觀光旅館|旅宿|tourism/hotel"),
    "bed_and_breakfast": Category("bed_and_breakfast", "民宿", "民宿"),
    "tutoring_service": Category("tutoring_service", "補習班", "補習班"),
    "preschool": Category("preschool", "幼兒園 幼稚園", "幼兒園"),
    "school": Category("place_of_learning", "國小 國中 高中 國民小學 國民中學 學校"),
    "library": Category("library", "圖書館"),
    "museum": Category("museum", "博物館 美術館 紀念館 故事館 資料館 文物館 文學館"),
    "art_gallery": Category("art_gallery", "藝廊 畫廊 藝術空間 gallery"),
    "cultural_center": Category("cultural_center", "文化中心 文化園區 藝文中心 文創園區"),
    "community_center": Category("community_center", "活動中心 親子館"),
    "government_office": Category(
        "government_office", "市政府 縣政府 區公所 鄉公所 鎮公所 市政中心 戶政事務所 地政事務所"
    ),
    "park": Category("park", "公園"),
    "parking": Category("parking", "停車場"),
    "bank": Category("bank_or_credit_union", "銀行", "amenity/bank"),
    "place_of_worship": Category("place_of_worship", "", "寺廟"),
    "christian_place_of_worship": Category("christian_place_of_worship", "教會 天主堂 教堂", "教會"),
}

_BASIC_CATEGORIES_UNDER = {
    "food_and_drink": "restaurant fast_food_restaurant cafe non_alcoholic_beverage_venue casual_eatery bar",
    "shopping": "shopping convenience_store food_and_beverage_store market shopping_mall department_store "
    "fashion_and_apparel_store books_music_and_video_store flowers_and_gifts_store animal_and_pet_store "
    "pharmacy_and_drug_store",
    "health_care": "outpatient_care_facility dental_clinic complementary_and_alternative_medicine hospital",
    "lifestyle_services": "animal_or_pet_service personal_or_beauty_service wellness_service",
    "services_and_business": "laundry_service bank_or_credit_union",
    "sports_and_recreation": "gym park",
    "arts_and_entertainment": "music_venue movie_theater museum art_gallery",
    "lodging": "hotel bed_and_breakfast",
    "education": "tutoring_service preschool place_of_learning library",
    "cultural_and_historic": "cultural_center place_of_worship christian_place_of_worship",
    "community_and_government": "community_center government_office",
    "travel_and_transportation": "parking",
}
_TOP_LEVEL = {basic: top for top, basics in _BASIC_CATEGORIES_UNDER.items() for basic in basics.split()}
#: Top level, basic category and category. The levels between these change from release to release.
HIERARCHIES = {
    name: list(dict.fromkeys((_TOP_LEVEL[category.basic], category.basic, name)))
    for name, category in CATEGORIES.items()
}
