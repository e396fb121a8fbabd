"""Stock wording of news and notices about shops, for composed training pages. `|` parts choices.

`{shown}` is the shop's name, quoted or not; `{other}` is another place's; `{former}` is an old address.
"""

TRADES = (
    "生活雜貨|健身房|獨立書店|美妝品牌|連鎖咖啡|親子樂園|超市|眼鏡行|服飾品牌|手搖飲|旅店|牙醫診所|"
    "寵物用品店|家居品牌|運動用品店|選物店|藥妝店|{food}專賣店|{food}名店|{food}品牌|{food}老店|餐酒館|"
    "量販店|展示中心"
)
BOASTS = (
    "日本人氣|韓國|全台最大|知名|在地|米其林推薦|來自香港的|老字號|網友熱議的|美國|排隊|連鎖|{area}最美|||"
)
QUOTED = "「{}」|「{}」|「{}」|「{}」|{}|{}|{}|『{}』|【{}】"
HEADLINES = (
    "{boast}{trade}{shown}插旗{area}！{day}開幕|{area}新地標！{shown}{day}登場|"
    "{shown}{area}首店亮相 優惠一次看|{boast}{trade}來了 {shown}進駐{area}|"
    "不用再跑{other} {shown}開到{area}|{area}人有福了！{trade}新開幕|{shown}試營運 首日湧人潮|"
    "開幕三天買一送一 {shown}{day}報到|{shown}驚傳熄燈 老顧客不捨|陪伴{n}0年 {area}{trade}{shown}宣布歇業|"
    "搶攻{area}商機 {trade}再展店|獨家／{shown}落腳{area} 地點曝光|返鄉青年創業 {shown}{slogan}|"
    "{shown}開幕公告|{area}再添{trade} 議員到場剪綵"
)
BYLINES = "記者{site}／{area}報導|生活中心／綜合報導|〔本報訊〕|文／編輯部|（{area}訊）|圖／業者提供||"
LEADS = (
    "{boast}{trade}{shown}宣布，{area}首店將於{day}正式開幕|{boast}{trade}{shown}{day}開幕|"
    "{shown}今天在{area}開幕|繼{other}之後，{shown}也進軍{area}|"
    "{area}又多了一間{trade}，{shown}即日起試營運|主打{food}的{shown}{day}登場|"
    "{shown}在臉書公告，因租約到期，將營業至{day}|籌備{n}個月的{shown}終於與大家見面|"
    "{shown}第{n}間分店{day}開張|由兩位年輕人創辦的{trade}{shown}，{day}舉行開幕茶會|"
    "{shown}近日悄悄掛上招牌|{boast}{trade}{shown}首度來台|經營{n}0年的{shown}確定吹熄燈號|"
    "{area}鬧區的{shown}最近天天排隊"
)
#: These follow a sentence that has named the shop.
WHERE_CLAUSES = (
    "，門市位於{address}，占地{n}0坪|，地點就在{address}|（{address}）|({address})|"
    "，新店位在{address}，鄰近{other}|，地址為{address}|。該店坐落於{address}，就在{other}對面|"
    "，選址{address}|，落腳{address}，前身是{other}|。店址設於{address}，共有兩層樓|"
    "，店面在{address}，距離捷運站約{n}分鐘|，進駐{address}|（地址：{address}）|。民眾可到{address}體驗|"
    "，新據點位於{address}"
)
WHERE_SENTENCES = (
    "{shown}位於{address}，{slogan}。|位在{address}的{shown}，{day}起對外營業。|"
    "新門市位於{address}，每天十點開門。|{shown}（{address}）主打{food}。|"
    "記者實際走訪{address}，店內已擺滿商品。|{shown}就在{address}，很好找。|"
    "店址在{address}，招牌寫著{shown}。|{shown}，地址是{address}。|歡迎到{address}{shown}選購。|"
    "這家{trade}藏身{address}的老屋裡。|這次來到{address}的{shown}吃{food}。|{address}的{shown}是{slogan}。"
)
REPORTING = (
    "業者表示，看好{area}的消費力，明年還會再開{n}家。|開幕期間消費滿千送百，前{n}00名另有贈品。|"
    "負責人說，{shown}從選址到裝潢花了將近一年。|消息一出，網友紛紛留言「終於等到了」。|"
    "一早就有民眾排隊等候。|附近還有{other}等店家，競爭相當激烈。|"
    "市長致詞時表示，歡迎更多企業到{area}投資。|▲{shown}外觀。（圖／翻攝畫面）|店內提供{food}等上百種品項。|"
    "房仲業者指出，這一帶的店租近年漲了兩成。|他曾在{other}工作多年，才決定自己開店。"
)
MOVE_HEADLINES = "{shown}搬家了！|搬遷公告|{shown}喬遷 {day}重新出發|{area}{trade}{shown}換新址|我們搬家囉"
MOVES = (
    "{shown}原本位於{former}，{day}已搬到{address}。|"
    "{shown}自{day}起由{former}遷至{address}，繼續為您服務。|原先開在{former}的{shown}，現在移到{address}。|"
    "{shown}搬至{address}（原址：{former}）。|{shown}將於{day}遷址。<br>新址：{address}<br>舊址：{former}|"
    "{shown}喬遷通知<br>原址：{former}<br>新址：{address}|{shown}告別{former}的舊店，新家在{address}。|"
    "{shown}以前在{former}，因為房東收回店面，改到{address}營業。"
)
NO_SHOP_HEADLINES = (
    "機車擦撞 騎士送醫|{area}{day}停水通知|電梯三房出售|{area}店面出租|深夜火警 住戶急疏散|道路施工公告"
)
NO_SHOP_SENTENCES = (
    "昨天下午{address}前發生一起車禍，所幸無人受傷。|警方獲報趕往{address}處理。|申請書請郵寄至{address}。|"
    "施工範圍自{address}起，請用路人改道。|{address}一處民宅凌晨傳出火警。|"
    "戶籍設在{address}的住戶請留意停水時間。|物件地址：{address}，權狀{n}0坪，近{other}。|"
    "本戶位於{address}，屋齡{n}年，附平面車位。"
)
