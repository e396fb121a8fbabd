"""The words of opening hours, as `fold` spells them. Days count from Monday as 0; 7 is a public holiday."""

WEEK = "星期|禮拜|[週周星]|w(?=[1-7])"
DAY_NAMES = {
    name: day
    for day, names in enumerate(("一1", "二2", "三3", "四4", "五5", "六6", "日天7"))
    for name in names
}
DAY_GROUPS = {
    "平日|平常日?|週間|周間|工作日|weekdays?": (0, 1, 2, 3, 4),
    "國定假日|國定例假日|連假|public holidays?": (7,),
    "例假日|假日|[週周]末|[週周]休二日|weekends?": (5, 6),
    "平假日|每[天日]|天天|全[週周]|daily|every ?day": (0, 1, 2, 3, 4, 5, 6),
}
MORNING = r"早上|上午|清晨|[凌零]晨|半夜|早|a\.?m\.?"
AFTERNOON = r"中午|下午|傍晚|p\.?m\.?"
NIGHT = "晚上|晚間|夜間|深夜|晚"
NEXT_DAY = "隔[日天]|[翌次]日"
ALL_DAY = "(?:全天)?24 ?(?:小時|hours?|hrs?|h)|全天候"
CLOSED = "[公店固定]{0,3}休[息假館園業診]?日?|不營業|沒開|未營業|closed?|off"

OPEN_END = "[賣售]完(?:為止)?|起"
OPEN_UNTIL = "(?:延長|延後|只|僅)?(?:營業|開)?[至到]"

#: Words among the hours that change nothing.
FILLER = (
    "(?:全年|[平假]日|目前)?(?:無|沒有?|不)[公店]?休[息假]?日?|不定[時期]?[公店]?休[息假]?|"
    "[公店]休(?:時間|日)?:? ?(?:無|不定[時期]?)|"
    "(?:早午|[早午晚中])餐(?:時[段間])?|下午茶|[宵消]夜|[早午中晚][場診市班間茶]|下午餐|一般|其餘|只開|中午|晚上|晚間|lunch|dinner|"
    "(?:[賣售]完|收攤)(?:為止|即止|即休息?|就收|提早(?:休息|打烊))|[營開][業放](?:時[間段])?|時間|固定|每|逢|為|是|從|約|左右|多|止|"
    "以及|及|和|與|或|皆|均|都|則|open"
)
#: A remark that gives a time other than opening or closing.
LAST_ORDERS = (
    r"(?:最後|最晚)[點入收進加供出接][\u4e00-\u9fff]{1,3}|[供出點]餐(?:時間)?[至到]|停止[\u4e00-\u9fff]{2}|"
    r"last ?(?:order|call)|l\.o\.?|lo\b"
)
#: Signs of hours that no label of `field_labels` announces.
HOURS_CUES = "[🕐-🕧⏰⌚⏱]|營 ?業 ?時 ?[間段]|營業(?= ?[:：])|時間(?<![\u4e00-\u9fff]時間)(?= ?[:：])"
