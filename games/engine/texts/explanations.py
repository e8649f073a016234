"""Why a table's figure differs, and repairs of an illegal log. A slip is a clause: one or more make a sentence."""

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
    "repairs.found": (
        "Each change below would make the log legal. They are possible recording errors, not findings about the "
        "players: check them against the video or with the table.",
        "下面任何一种改法都能让记录合乎规则。这些只是可能的记录错误，不是对玩家的认定，请对照视频或向同桌核实。",
    ),
    "repairs.none": (
        "No small change was found that makes this log legal. That is not a finding about the players.",
        "没有找到能让记录合乎规则的小改动。这不是对玩家的认定。",
    ),
    "repairs.cut_short": (
        "The search for recording errors reached its limit. In a record with several illegal hands, ask about this "
        "one by itself.",
        "查找记录错误的计算量已到上限。如果这份牌谱有多局违规，请单独查询这一局。",
    ),
    "repair": ("Possible recording error: {parts}.", "可能是记录有误：{parts}。"),
    "repair.tile_changed": (
        "at move {number} ({parts}) the tile may have been {other_tile}",
        "第 {number} 步（{parts}）的牌也许是{other_tile}",
    ),
    "repair.tile_unseen": (
        "at move {number} ({parts}) the tile may have been another, and can be marked unseen",
        "第 {number} 步（{parts}）的牌也许看错了，可以记为没看到",
    ),
    "repair.move_added": (
        "something may be missing before move {number} ({parts})",
        "第 {number} 步之前也许漏记了（{parts}）",
    ),
    "repair.move_removed": (
        "what is written at move {number} ({parts}) may not have happened",
        "第 {number} 步（{parts}）也许是多记的",
    ),
    "repair.seat_changed": (
        "at move {number} ({parts}) the seat may have been {other_seat}",
        "第 {number} 步（{parts}）也许是{other_seat}做的",
    ),
    "repair.action_changed": (
        "at move {number} ({parts}) the action may have been “{action}”",
        "第 {number} 步（{parts}）的动作也许是“{action}”",
    ),
    "repair.replacement": (
        "at move {number} ({parts}) the tile may have been the replacement, written as “bonus draw” and the tile",
        "第 {number} 步（{parts}）写的也许是补进来的那张牌，应写成“补 摸”再写这张牌",
    ),
    "repair.moves_swapped": (
        "move {number} and the next ({parts}) may be in the wrong order",
        "第 {number} 步和下一步（{parts}）也许记反了顺序",
    ),
    "repair.deal": ("a {tile} dealt to {seat} may have been {other_tile}", "{seat}起手的一张{tile}也许是{other_tile}"),
    "repair.deal.unseen": (
        "a {tile} dealt to {seat} may have been another tile, and can be marked unseen",
        "{seat}起手的一张{tile}也许看错了，可以记为没看到",
    ),
    "repair.indicator": ("the indicator, {tile}, may have been {other_tile}", "翻牌{tile}也许是{other_tile}"),
    "repair.wild": ("the wild, {tile}, may have been {other_tile}", "钻{tile}也许是{other_tile}"),
    "repair.shown": (
        "a {tile} among the tiles shown may have been {other_tile}",
        "亮牌里的一张{tile}也许是{other_tile}",
    ),
    "repair.horses": ("the horse {tile} may have been {other_tile}", "翻出的码{tile}也许是{other_tile}"),
    "repair.wall": (
        "tile {place} of the wall, {tile}, may have been {other_tile}",
        "牌墙第 {place} 张{tile}也许是{other_tile}",
    ),
    "repair.alternatives": ("other tiles fit there too ({count} more)", "换成别的牌也说得通（另有 {count} 种）"),
    "repair.result.win": ("{seat} would then win, with a score of {points}", "照此修改，{seat}胡 {points} 分"),
    "repair.result.exhausted": ("the hand would then be exhausted", "照此修改，这一局荒庄"),
    "repair.result.incomplete": ("the log would then be legal as far as it goes", "照此修改，已记下的部分都合乎规则"),
    "repair.move.draw": ("{seat} draws {tile}", "{seat}摸{tile}"),
    "repair.move.unnamed_draw": ("{seat} draws", "{seat}摸牌"),
    "repair.move.discard": ("{seat} discards {tile}", "{seat}打{tile}"),
    "repair.move.pung": ("{seat} pungs {tile}", "{seat}碰{tile}"),
    "repair.move.kong": ("{seat} kongs {tile}", "{seat}杠{tile}"),
    "repair.move.bonus": ("{seat} sets {tile} aside", "{seat}用{tile}补花"),
    "repair.move.chow": ("{seat} chows {tile}", "{seat}吃{tile}"),
    "repair.move.win": ("{seat} wins", "{seat}胡牌"),
}
