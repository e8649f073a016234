"""Why a table's figure differs. A slip is a clause: an explanation joins one or more into a sentence."""

TEXTS = {
    "explain.right": ("The table's figures are right.", "桌上报的分没有错。"),
    "explain.unchecked": (
        "No tiles were recorded, so only the arithmetic was checked.",
        "这一局没有记牌，只核对了加减，未核对分数本身。",
    ),
    "explain.totals": (
        "Only the totals were recorded, so only the arithmetic was checked: they sum to zero.",
        "这场只记了总分，只核对了加减：各家之和为零。",
    ),
    "explain.no_claim": ("The table gave no figures for this hand.", "这一局桌上没有报分。"),
    "explain.incomplete": ("The log stops before the hand ends, so nothing is paid.", "记录在本局结束前中断，不计分。"),
    "explain.obstacle": ("This hand pays nothing. {parts}", "这一局不计分。{parts}"),
    "explain.one": ("One explanation fits.", "找到一种解释。"),
    "explain.several": (
        "{count} explanations fit, and the figures cannot tell them apart. The likeliest comes first.",
        "有 {count} 种解释都说得通，单凭分数无法分辨，最可能的排在最前。",
    ),
    "explain.none": (
        "No usual slip, nor any two together, gives the table's figures.",
        "常见的算错方式（包括同时错两处）都得不出桌上报的分。",
    ),
    "explain.not_searched": (
        "Only the first {limit} wrong hands of a record are explained at once. Ask about this one by itself.",
        "一份牌谱一次最多解释前 {limit} 个有问题的局，请单独查询这一局。",
    ),
    "explain.slips": ("{parts}.", "{parts}。"),
    "slip.omitted": ("{item}, worth {points}, was left out", "漏算了{item}（{points} 分）"),
    "slip.undercounted": ("{item} was counted as {points} instead of {due}", "{item}应是 {due} 分，只算了 {points} 分"),
    "slip.added": ("{item} was counted for {points}, but {parts}", "多算了{item}（{points} 分），但{parts}"),
    "slip.overcounted": (
        "{item} was counted as {points} instead of {due}, but {parts}",
        "{item}应是 {due} 分，算成了 {points} 分，但{parts}",
    ),
    "slip.total_as_points": (
        "{points} is all that the winner receives; the hand itself is worth {due}",
        "{points} 分是胡牌者收到的总分，这手牌本身是 {due} 分",
    ),
    "slip.payment_as_points": (
        "{points} is what {seat} pays in all; the hand itself is worth {due}",
        "{points} 分是{seat}一家实付的分，这手牌本身是 {due} 分",
    ),
    "slip.kongs_omitted": ("The payments for kongs were left out", "漏算了杠分"),
    "slip.side_stakes_omitted": ("The side stakes were left out", "漏算了飘分"),
    "slip.lower_reading": (
        "The tiles were read in a valid way worth {points}, but the best reading is worth {due}, with {items}",
        "桌上的摆法也能胡，但只有 {points} 分，换一种摆法可算{items}，共 {due} 分",
    ),
    "slip.bonus.omitted": ("The dealer bonus of {due} was left out", "漏算了连庄的 {due} 分"),
    "slip.bonus.everyone": (
        "Every loser paid the dealer bonus of {due}, which only the dealer, {seat}, owes",
        "连庄的 {due} 分每个输家都付了，其实只该由庄家（{seat}）付",
    ),
    "slip.bonus.wrong_seat": (
        "The dealer bonus of {due} was charged to {seat} alone, though {other_seat} was the dealer",
        "连庄的 {due} 分只算在了{seat}头上，而庄家是{other_seat}",
    ),
    "slip.bonus.wrong_streak": (
        "The dealer bonus was taken as {bonus}, for a streak of {other_streak}, but a streak of {streak} gives {due}",
        "连庄分按连 {other_streak} 庄算成了 {bonus} 分，实际是连 {streak} 庄，应是 {due} 分",
    ),
    "slip.bonus.by_ones": (
        "The dealer bonus was taken as the streak itself, {streak}, but it goes 1, 3, 5 and is now {due}",
        "连庄分按每庄 1 分算成了 {streak} 分，实际按 1、3、5 递增，应是 {due} 分",
    ),
    "slip.house_rule": (
        "The table would be right if the house rule “{option}” were: {parts}",
        "如果本桌规则“{option}”是“{parts}”，桌上就没有算错",
    ),
    "slip.unbalanced": ("The payments sum to {total}, not to zero", "各家得失之和是 {total}，不是零"),
    "slip.unbalanced.seat": (
        "The payments sum to {total}, not to zero: {seat} has {points} instead of {due}",
        "各家得失之和是 {total}，不是零：{seat}应是 {due}，记成了 {points}",
    ),
    "fit.no_hands": ("No win has both its tiles and a claim.", "没有既记了牌又报了分的胡牌，无法推算。"),
    "fit.no_change": (
        "{before} of {total} wins agree with the rules, and no change explains the others.",
        "{total} 次胡牌中有 {before} 次与规则相符，其余的改规则也解释不了。",
    ),
    "fit.found": (
        "{before} of {total} wins agree with the rules as they are, and {after} with these changes.",
        "{total} 次胡牌中，按现在的规则有 {before} 次相符，作以下改动后有 {after} 次。",
    ),
    "fit.item": (
        "Your tables pay {item} {points}, not {due}: {count} of {total} hands.",
        "你们的{item}算 {points} 分，不是 {due} 分：{total} 局中有 {count} 局如此。",
    ),
    "fit.setting": (
        "Your tables play “{option}” as “{parts}”: {count} of {total} hands.",
        "你们的“{option}”是“{parts}”：{total} 局中有 {count} 局如此。",
    ),
    "fit.undecided": ("These hands cannot decide: {parts}.", "这些牌局还无法确定：{parts}。"),
    "setting.true": ("yes", "是"),
    "setting.false": ("no", "否"),
    "setting.null": ("none", "无"),
    "setting.number": ("{number}", "{number}"),
    "setting.list": ("{parts}", "{parts}"),
    "setting.drops": ("{item} drops {items}", "有{item}不计{items}"),
    "setting.worth": ("{item} is worth {points}", "{item} {points} 分"),
}
