"""Words near an address which hint that it is not where a shop is now. The verifier weighs them."""

import re

BRANCH_ENDINGS = ("店", "館", "門市")
#: The endings of places that house other shops, and so share their address.
VENUE_ENDINGS = (
    *("酒店", "飯店", "百貨", "夜市", "市場", "商圈", "商場", "園區", "社區", "廣場", "中心", "漁港"),
    *("老街", "車站", "美食街", "地下街", "三越", "遠百", "outlet", "sogo", "mall"),
)
NAME_AND_BRANCH = re.compile(rf"(.{{2,}}?)\s*[-(（ _]+(\w{{2,8}}(?:{'|'.join(BRANCH_ENDINGS)}))[)）]?")
#: The end of a branch's name, then at most a phone number and a label, up to the end of the text searched.
BRANCH_LABEL = re.compile(
    r"(?:店|門市)\W{0,4}(?:\w{0,2}電話[\d\W]{8,18})?(?:\w{0,2}[地住]址|位置)?[\d\W]{0,9}$"
)

ADDRESS_ROLES = {
    "former": "原址|舊址|舊店|原店|原本|原先|原來|以前|之前|早期|最早|前身|曾經|曾在|搬離",
    "current": "新址|現址|搬到|搬至|遷至|遷到|移至|現在|目前",
    "parking": "停車",
    "venue": "舉辦|舉行|活動|會場|報名|集合|登場|辦理|展出",
    "publisher": "版權|©|Copyright|Reserved|reserved|讀者|投稿|客服|總公司|總部|編輯部",
    "landmark": "對面|隔壁|旁邊|附近|正對|導航",
    "branch": "分店|本店|總店|門市|二店|另一",
}
