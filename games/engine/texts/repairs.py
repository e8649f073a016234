"""Repairs of an illegal log. Each is clauses joined into one sentence: the slips, then what would follow."""

TEXTS = {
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
