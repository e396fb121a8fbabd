"""What the columns of a table of places are called: in Taiwan's open data, OpenStreetMap and Overture.

Headers are compared in lower case, without spaces, punctuation or a remark in brackets.
"""

#: For each field, its headers from the likeliest down.
HEADERS = {
    "id": (
        "id poiid placeid storeid shopid gersid osmid uid uuid 識別碼 編號 代碼 代號 店號 "
        "店家編號 店家代碼 門市編號 門市代號 門市代碼 店舖編號 店鋪編號 商店代號 地標編號 "
        "機構代碼 醫事機構代碼 featureid"
    ),
    "name": (
        "name namesprimary 店名 名稱 名称 店家名稱 商家名稱 商店名稱 店舖名稱 店鋪名稱 市招名稱 "
        "地標名稱 poiname placename storename shopname businessname namezh namezhhant 中文名稱 "
        "店家 商家 餐廳 名字 title"
    ),
    "aliases": (
        "aliases alias altname namescommon namesrules nameen namezh namezhhant englishname "
        "officialname shortname 別名 簡稱 英文名稱 英文店名"
    ),
    "address": (
        "address addrfull fulladdress addr addressesfreeform 地址 住址 完整地址 營業地址 店址 "
        "門牌地址 門牌 streetaddress formattedaddress add 地點 位置"
    ),
    "county": ("county addrcity city addressesregion 縣市 縣市別 縣市名稱 城市 countyname cityname region"),
    "district": (
        "district addrdistrict addresseslocality addresslevels town township 鄉鎮市區 行政區 鄉鎮 "
        "區 區域 鄉鎮市區名稱 鄉鎮名稱 行政區名稱 districtname townname"
    ),
    "street": (
        "street addrstreet road addrplace streetname roadname 街路段 路名 街路 道路 路段 道路名稱 地區"
    ),
    "lane": "lane 巷",
    "alley": "alley 弄",
    "number": "addrhousenumber housenumber number 號 門牌號 門牌號碼",
    "phone": "phone phones tel telephone contactphone phonenumber 電話 聯絡電話 連絡電話 電話號碼",
    "lat": "lat latitude 緯度 纬度 北緯 y py 縱座標 縱坐標 y座標 y坐標 座標y 坐標y twd97y",
    "lon": "lon lng long longitude 經度 经度 東經 x px 橫座標 橫坐標 x座標 x坐標 座標x 坐標x twd97x",
    "point": "geometry geom wkt thegeom coordinates latlon latlng 經緯度 座標 坐標",
}
#: Failing those, a header that ends so, as 醫事機構名稱 does.
HEADER_ENDINGS = {
    "name": ("名稱", "店名", "name"),
    "address": ("地址", "住址", "address"),
    "phone": ("電話", "phone"),
    "lat": ("緯度", "latitude", "lat"),
    "lon": ("經度", "longitude", "lon", "lng"),
}
#: What programs and people write in a cell that they have nothing for.
NO_VALUE = frozenset(("NULL", "null", "None", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "\\N", "-", "無"))
