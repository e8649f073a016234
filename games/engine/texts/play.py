"""Moves, in words, and what was wrong with one."""

TEXTS = {
    "tiles": ("{tiles}", "{tiles}"),
    "item": ("{item}", "{item}"),
    "seat": ("{seat}", "{seat}"),
    "status.illegal": ("illegal", "违规"),
    "status.incomplete": ("incomplete", "记录不全"),
    "status.score_mismatch": ("wrong score", "算分有误"),
    "status.unverified": ("unverified", "无法核验"),
    "status.verified": ("verified", "核验无误"),
    "action.draw": ("draw", "摸牌"),
    "action.discard": ("discard", "出牌"),
    "action.pung": ("pung", "碰"),
    "action.kong": ("kong", "杠"),
    "action.bonus": ("set a tile aside", "补花"),
    "action.win": ("win", "胡牌"),
    "move.deal": ("The tiles are dealt. {seat} is the dealer.", "发牌完毕，{seat}坐庄。"),
    "move.draw": ("{seat} draws {tile}.", "{seat}摸{tile}。"),
    "move.draw.hidden": ("{seat} draws a tile.", "{seat}摸牌。"),
    "move.replacement": ("{seat} draws {tile} as a replacement.", "{seat}补进{tile}。"),
    "move.replacement.hidden": ("{seat} draws a replacement.", "{seat}补牌。"),
    "move.discard": ("{seat} discards {tile}.", "{seat}打{tile}。"),
    "move.pung": ("{seat} pungs {tile}.", "{seat}碰{tile}。"),
    "move.kong": ("{seat} kongs {tile}.", "{seat}杠{tile}。"),
    "move.kong.hidden": ("{seat} makes a concealed kong.", "{seat}暗杠。"),
    "move.bonus": ("{seat} sets {tile} aside.", "{seat}亮出{tile}补花。"),
    "move.win": ("{seat} wins.", "{seat}自摸胡牌。"),
    "wrong_dealer": (
        "Seat {seat} dealt this hand, but the deal was seat {other_seat}'s.",
        "本局由{seat}坐庄，但按规则应是{other_seat}坐庄。",
    ),
    "move_after_end": (
        "Seat {seat} moved after seat {other_seat} had won.",
        "{other_seat}已经胡牌，{seat}不能再行动。",
    ),
    "chow_not_allowed": (
        "Seat {seat} took {tile} for a chow, which this game does not have.",
        "{seat}吃了{tile}，但本玩法不能吃牌。",
    ),
    "not_self_drawn": (
        "Seat {seat} declared a win without having just drawn. A win must be self-drawn.",
        "{seat}没有摸牌就宣布胡牌。只能自摸，不能点炮、抢杠或碰后即胡。",
    ),
    "out_of_turn.act": (
        "Seat {seat} cannot {action} now: seat {other_seat} is to discard.",
        "{seat}此时不能{action}：现在该{other_seat}出牌。",
    ),
    "out_of_turn.draw": (
        "Seat {seat} cannot {action} now: seat {other_seat} is to draw.",
        "{seat}此时不能{action}：现在该{other_seat}摸牌。",
    ),
    "out_of_turn.replacement": (
        "Seat {seat} cannot {action} now: seat {other_seat} must first draw a replacement.",
        "{seat}此时不能{action}：{other_seat}须先补牌。",
    ),
    "wall_empty": ("Seat {seat} cannot {action}: no tile is left to draw.", "牌墙已摸完，{seat}不能{action}。"),
    "wrong_tile.wall": (
        "Seat {seat} drew {tile}, but the wall's next tile was {other_tile}.",
        "记录中{seat}摸到{tile}，但牌墙上的下一张是{other_tile}。",
    ),
    "wrong_tile.claim": (
        "Seat {seat} claimed {tile}, but the last discard was {other_tile}.",
        "{seat}要的是{tile}，但刚打出的是{other_tile}。",
    ),
    "wrong_tile.bonus": (
        "Seat {seat} set {tile} aside, but the bonus tile is {other_tile}.",
        "{seat}用{tile}补花，但本局的花牌是{other_tile}。",
    ),
    "wrong_tile.no_bonus": (
        "Seat {seat} set {tile} aside, but this game has no bonus tile.",
        "{seat}用{tile}补花，但本玩法没有花牌。",
    ),
    "fifth_copy.draw": (
        "Seat {seat} drew a fifth {tile}; there are only four.",
        "{seat}摸到了第五张{tile}，每种牌只有四张。",
    ),
    "fifth_copy.deal": ("The hand starts with more than four {tile}.", "开局的牌里{tile}超过了四张。"),
    "tile_not_meldable.wild": ("Seat {seat} cannot {action} {tile}: it is wild.", "{tile}是钻，{seat}不能{action}。"),
    "tile_not_meldable.bonus": (
        "Seat {seat} cannot {action} {tile}: it is the bonus tile.",
        "{tile}是花牌，{seat}不能{action}。",
    ),
    "tile_not_held.discard": (
        "Seat {seat} discarded {tile} but does not hold one.",
        "{seat}打出{tile}，但手里没有这张牌。",
    ),
    "tile_not_held.bonus": (
        "Seat {seat} set {tile} aside but does not hold one.",
        "{seat}用{tile}补花，但手里没有这张牌。",
    ),
    "tile_not_held.meld": (
        "To {action} {tile}, seat {seat} needs {needed} in hand but holds {count}.",
        "{seat}要{action}{tile}，手里须有 {needed} 张，实际只有 {count} 张。",
    ),
    "pung_limit": (
        "Seat {seat} punged {tile}, over the limit of {limit} a hand.",
        "{seat}碰了{tile}，但每局最多只能碰 {limit} 次。",
    ),
    "broken_wild_run": (
        "Seat {seat} threw the wild {tile} after breaking off an earlier run. This house allows one run.",
        "{seat}打钻中断后又打出钻（{tile}），本桌规则要求打钻必须连打。",
    ),
    "note.unbalanced": (
        "The figures sum to {total}, not to zero. They stand as written.",
        "各家得失之和是 {total}，不是零，暂按所记的分数计。",
    ),
    "note.winner_pays": (
        "Seat {seat} is named as the winner but pays {points}. The figures stand, and the hand is nobody's win.",
        "记录中胡牌的是{seat}，却付出了 {points} 分。分数照记，这一局不算任何人胡牌。",
    ),
    "note.deal_restated": (
        "The deal is kept as played: {seat} at streak {streak}. By the rules it was {other_seat} at {other_streak}.",
        "按当时的实际情况，本局由{seat}坐庄（连 {streak} 庄）；按规则本应是{other_seat}（连 {other_streak} 庄）。",
    ),
    "note.abandoned": (
        "This hand was abandoned. It pays nothing, and the deal stays as it was.",
        "这一局中止，不计分，庄家和连庄数不变。",
    ),
    "note.not_rescored": (
        "The record of this win has too little detail to apply every change.",
        "这一局记录得不够详细，无法完全按新规则重算。",
    ),
    "note.below_minimum": (
        "The points, {points}, are below the minimum of {minimum} for a win.",
        "{points} 分低于起胡的 {minimum} 分。",
    ),
    "note.above_cap": ("The points, {points}, are above the cap of {limit}.", "{points} 分超过了封顶的 {limit} 分。"),
    "note.unpaid_kong": ("Nobody has paid for {seat}'s kong of {tile}.", "{seat}杠了{tile}，但还没有记杠分。"),
    "fifth_copy.unseen": (
        "Seat {seat} would need a fifth {tile} for this; there are only four.",
        "{seat}这样就用到了第五张{tile}，每种牌只有四张。",
    ),
    "shown_differs": (
        "By the log seat {seat} holds {tiles}, which the tiles laid down lack.",
        "按记录{seat}手里有{tiles}，亮出的牌里却没有。",
    ),
    "shown_differs.size": (
        "Seat {seat} has {needed} concealed tiles, but {count} were laid down.",
        "{seat}手里应有 {needed} 张牌（不算碰和杠），亮出的却是 {count} 张。",
    ),
    "shown_differs.missing": (
        "Seat {seat} has unseen tiles, so the win needs the tiles as they were laid down.",
        "{seat}手里有没看到的牌，胡牌须记下亮出的牌。",
    ),
    "shown_differs.unseen_draw": (
        "Seat {seat} won on an unseen draw, so the winning tile is not known.",
        "{seat}最后摸的牌没有记下，不知道胡的是哪张。",
    ),
}
