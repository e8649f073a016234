"""Hints, advice and reviews."""

TEXTS = {
    "hints.none": ("No tile wins yet.", "还没有听牌。"),
    "hints.replacement_due": ("This seat must first draw its replacement.", "须先补牌，再看听什么。"),
    "hints.waits": ("Wins on {tiles}.", "听{tiles}。"),
    "hints.any_tile": ("Any tile wins (跑风).", "跑风：摸任何牌都能胡。"),
    "hints.nearly_any_tile": ("Any tile wins (跑风) except {tiles}.", "跑风：除{tiles}以外，摸任何牌都能胡。"),
    "hints.wins_now": ("The hand wins now, for {points}.", "现在就能胡，{points} 分。"),
    "hints.wins_if_drawn": (
        "The hand wins now if the tile just drawn was one of {tiles}.",
        "如果刚摸到的是{tiles}之一，现在就能胡。",
    ),
    "hints.discard": (
        "The hand cannot win now. It waits after discarding one of {tiles}.",
        "现在不能胡。可以听牌的打法：打{tiles}。",
    ),
    "hints.no_discard": (
        "The hand cannot win now, and no discard leaves it waiting.",
        "现在不能胡，打哪张也还不能听牌。",
    ),
    "hints.unseen": (
        "{count} of this seat's tiles were not seen, so there are no hints.",
        "这一家有 {count} 张牌没看到，无法提示。",
    ),
    "hints.distance": (
        "Steps from waiting: {steps}. Useful tiles unseen: {count}.",
        "差 {steps} 步听牌，有 {count} 张牌可进。",
    ),
    "hints.far": ("The hand cannot win now. Steps from waiting: {steps}.", "现在不能胡，还差 {steps} 步听牌。"),
    "hints.three_suits": (
        "The melds cover all three suits, so this hand cannot win.",
        "碰杠已占了三门，缺不了门，这手牌不能胡。",
    ),
    "hints.not_drawn": (
        "This seat cannot win now: a win needs a tile that it has just drawn.",
        "现在不能胡：只能自摸，碰牌后要先出牌。",
    ),
    "advice.win": ("Win now, for {points}.", "胡牌，得 {points} 分。"),
    "advice.bonus": ("Set {tile} aside and draw a replacement.", "亮出{tile}补花，白摸一张。"),
    "advice.kong": (
        "Kong {tile}: it brings a draw, and the hand is no further from a win.",
        "杠{tile}：多摸一张，也不耽误胡牌。",
    ),
    "advice.discard": ("Discard {tile}. {parts}", "打{tile}。{parts}"),
    "advice.discard.suit": (
        "Discard {tile}: one suit must go, and {suit} cost least. {parts}",
        "打{tile}：必须缺一门，缺{suit}最快。{parts}",
    ),
    "advice.throw_wild": ("Throw the wild {tile} for its points (打钻). {parts}", "打钻（{tile}）加分。{parts}"),
    "advice.throw_wild.instead": (
        "The hand wins for {points}. Throw the wild {tile} (打钻), and {count} unseen tiles win about {more}, "
        "unless another seat wins first.",
        "现在胡是 {points} 分。打钻（{tile}）后有 {count} 张牌可胡，约 {more} 分，但别家可能先胡。",
    ),
    "advice.claim": ("Claim {tile} for a {action}. {parts}", "{action}{tile}。{parts}"),
    "advice.claim.costly": (
        "Claim {tile} for a {action}, though it costs 门清 ({points}). {parts}",
        "{action}{tile}，虽然会丢掉门清（{points} 分）。{parts}",
    ),
    "advice.pass": ("Let {tile} go: claiming it brings a win no nearer.", "不要{tile}：要了也不会更快胡牌。"),
    "advice.pass.no_gain": (
        "Let {tile} go: claiming it costs 门清 ({points}) and brings a win no nearer.",
        "不要{tile}：会丢掉门清（{points} 分），也不会更快胡牌。",
    ),
    "advice.pass.costly": (
        "Let {tile} go: claiming it costs 门清 ({points}), which is more than it gains.",
        "不要{tile}：会丢掉门清（{points} 分），得不偿失。",
    ),
    "review.note": (
        "This review measures speed to a win, from what the seat could see. "
        "A slower throw may be right for a bigger hand.",
        "复盘只按这一家当时看得到的牌，衡量胡牌的快慢。为了做大牌而打得慢，不算打错。",
    ),
    "review.best": ("{tile} is as good as any.", "打{tile}是最好的打法之一。"),
    "review.close": ("{other_tile} ranks a little higher than {tile}.", "打{tile}可以，打{other_tile}略好。"),
    "review.further": (
        "Steps from a win: {steps} after {tile}, but {best} after {other_tile}.",
        "打{tile}后离胡牌差 {steps} 步，打{other_tile}只差 {best} 步。",
    ),
    "review.fewer": (
        "Useful tiles unseen: {count} after {tile}, but {best} after {other_tile}.",
        "打{tile}后只有 {count} 张牌可进，打{other_tile}有 {best} 张。",
    ),
    "review.refused": (
        "No tile wins after {tile}, but {best} unseen tiles do after {other_tile}. {parts}",
        "打{tile}后成了牌型也不能胡，打{other_tile}有 {best} 张可胡。{parts}",
    ),
    "review.bonus": ("Setting {tile} aside would have brought a free draw.", "{tile}是花牌，亮出补花可以白摸一张。"),
    "review.choice": (
        "{tile} heads for {item}. {other_tile} is faster.",
        "打{tile}是在做{item}；求快则打{other_tile}。",
    ),
    "review.dearer": (
        "{tile} waits for more points. {other_tile} is faster.",
        "打{tile}听的牌分更高；求快则打{other_tile}。",
    ),
    "review.missed_win": ("The hand could have won here, for {points}.", "这时本可以胡牌，得 {points} 分。"),
    "luck.ordinary": ("ordinary", "正常"),
    "luck.high": ("on the lucky side", "偏多"),
    "luck.low": ("on the unlucky side", "偏少"),
    "luck.very_high": ("unusually many", "多得少见"),
    "luck.very_low": ("unusually few", "少得少见"),
    "luck.wilds": (
        "{count} wilds, against {expected} expected: {parts}",
        "拿到 {count} 张钻，按概率应有 {expected} 张：{parts}",
    ),
    "luck.wilds.one": (
        "1 wild, against {expected} expected: {parts}",
        "拿到 1 张钻，按概率应有 {expected} 张：{parts}",
    ),
    "luck.bonus_tiles.one": (
        "1 bonus tile, against {expected} expected: {parts}",
        "拿到 1 张花牌，按概率应有 {expected} 张：{parts}",
    ),
    "luck.bonus_tiles": (
        "{count} bonus tiles, against {expected} expected: {parts}",
        "拿到 {count} 张花牌，按概率应有 {expected} 张：{parts}",
    ),
}
