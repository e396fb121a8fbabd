"""The words in which Taiwanese writers say when they did something, and that they did it."""

from pipelines.records import TimeSlot

DAY_PARTS: dict[TimeSlot, str] = {
    "morning": "早上 上午 一早 大早 早晨 清晨 今早 清早 晨間",
    "daytime": "中午 正午 午間 下午 午後 午休",
    "evening": "傍晚 黃昏",
    "night": "晚上 晚間 夜晚 夜間 夜裡 深夜 半夜 凌晨 入夜 今晚 昨晚 當晚 那晚 這晚 今夜 下班",
}
MEALS: dict[TimeSlot, str] = {
    "morning": "早餐 早飯",
    "daytime": "午餐 午飯 中飯 吃中餐 當中餐 下午茶 午茶 商午",
    "evening": "",
    "night": "晚餐 晚飯 晚宴 宵夜 消夜",
}
#: Longer words that merely contain one of the above.
NOT_TIMES = (
    "早午餐 早午茶 早餐店 早餐攤 早餐車 早餐吧 午餐肉 深夜食堂 黃昏市場 上下班 一早就會 宵夜場 台大早 "
    "大早餐 三不五時 這兩點 這三點 第一點 第二點 第三點 第四點 第五點 "
) + " ".join(f"{weekday}{word}" for weekday in "一二三四五六" for word in ("時間", "時段"))
AFTER_MINUTES = "到 抵達 來 去 左右 就 多 才 進 入 出發 離開"

#: Kinds of word that tell a report from a description, so that rare words learn from common ones.
WORD_CLASSES = {
    "writer": "我 本人 自己 小弟 小妹 筆者",
    "party": "我們 我倆 兩人 倆人 一行 兩個人 一夥",
    "companion": (
        "朋友 友人 同事 同學 家人 男友 女友 老公 老婆 另一半 "
        "好友 老媽 媽媽 爸媽 女兒 兒子 妹妹 姊姊 姐姐 學弟 同行"
    ),
    "staff": "店員 老闆 闆娘 服務生 服務人員 店長 主廚 師傅 阿姨 工作人員",
    "reader": "大家 你 您 各位 的人 的朋友 客人 顧客 民眾 饕客",
    "occasion": "這天 當天 那天 今天 今日 當日 本日 昨天 隔天 某天 有天 前天 那日 某日 這日",
    "this time": "這次 這回 本次 此次 這趟 初訪 初次 第一次 二訪 再訪",
    "earlier": "上次 之前 上回 先前 前陣子 前幾天 去年 上週 上周 日前 某次 有次",
    "weekday": (
        "平日 假日 週末 周末 週一 週二 週三 週四 週五 週六 週日 周一 周二 周三 周四 周五 周六 周日 星期 禮拜"
    ),
    "then": "後來 結果 最後 於是 接著 隨後 索性 只好 只能 便 一開始 當下 當時",
    "by chance": "剛好 恰巧 碰巧 正好 好險 還好 幸好 幸運 沒想到 竟然 居然 終於 總算 難得 意外 臨時",
    "at once": "立刻 馬上 立馬 趕緊 趕快 直接 二話不說 果斷 特地 專程 順便 順道 順路 趁",
    "meant to": "本來 原本 原想 想說 打算 決定 心血來潮 提議",
    "ordered": (
        "點了 選了 買了 叫了 拿了 挑了 要了 夾了 選擇了 外帶了 加點了 點的 選的 各點 改點 多點 我點 我選 點完"
    ),
    "consumed": "吃了 喝了 嚐了 嘗了 試了 咬了 吃完 喝完 吃光 打包",
    "came": (
        "來到 前來 前往 抵達 到達 到訪 造訪 拜訪 到店 跑來 跑去 跑到 "
        "過來 來吃 去吃 來訪 朝聖 覓食 出發 報到 光顧 到了 去了 來了"
    ),
    "passed": "路過 經過 走到 走進 走過 進門 入座 坐下 進去 進來 離開 回到 逛完 逛了 散步",
    "noticed": "發現 看到 看見 遇到 碰到 聽到 找到 注意到 想起 想到",
    "asked": "問了 詢問 告知 跟我 幫我 給我 招待 送上 送來 端上 安排 訂了 約了 查了 找了 看了",
    "waited": "等了 排了 客滿 坐滿 滿座 賣完 售完 沒人 沒什麼人 第一組 已經 沒位",
    "served": "上桌 登場 上菜",
    "describes": "口感 吃起來 喝起來 看起來 味道 香氣 肉質 湯頭 風味 滋味 調味 搭配 份量 分量 入口",
    "judges": "覺得 感覺 不錯 好吃 喜歡 算是 整體 普通 美味",
    "offers": "提供 供應 販售 主打 限定 套餐 菜單 價位 價格 優惠 吃到飽 時段 採用 使用 位於",
    "hours": "營業 公休 開到 賣到 打烊 休息 開放 收攤 開店 開門 開賣",
    "advises": "推薦 建議 適合 可以 不妨 記得 一定 值得 首選 好去處 選擇 別忘 最好",
    "wishes": "下次 下回 改天 有機會 希望 如果 若 的話 想 要 應該 可能 也許 期待",
    "habit": "每次 每天 每到 常常 經常 總是 通常 偶爾 有時 平常 平時 都會 小時候 以前 一向 不管 無論 會",
    "hearsay": "聽說 據說 表示 指出 強調 將",
    "done": "了",
    "just": "就 才",
    "not": "沒 不",
    "copula": "是",
    "stop": "， 。 ！ ？ ! ? ： : $ 元",
}
