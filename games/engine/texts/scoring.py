"""The scoring texts that all variants share: the win and impossible hands."""

TEXTS = {
    "item.win": ("Win (胡牌)", "胡牌"),
    "when.win": ("Every win.", "每次胡牌都有。"),
    "reason.win": ("The hand is complete.", "牌已成型。"),
    "option.stake": ("Stake", "底分"),
    "about.stake": ("Multiplies every payment.", "每一笔输赢都乘以这个数。"),
    "no_winning_shape": ("The tiles {tiles} make no winning shape.", "{tiles}组不成胡牌的牌型。"),
    "bonus_tile_in_hand": (
        "The bonus tile {tile} is still in the hand. It must be set aside or discarded before a win.",
        "手里还有花牌{tile}，胡牌前须先亮出补牌或打掉。",
    ),
    "impossible.count": (
        "A hand has 14 tiles, counting three for each meld. This one has {count}.",
        "胡牌应有 14 张（每个碰或杠算三张），这里是 {count} 张。",
    ),
    "impossible.count.hints": (
        "Hints need 13 or 14 tiles, counting three for each meld. This hand has {count}.",
        "提示需要 13 或 14 张牌（每个碰或杠算三张），这里是 {count} 张。",
    ),
    "impossible.fifth_copy": (
        "There are more than four {tile}, counting every tile shown, set aside or thrown.",
        "算上翻出、亮出和打出的牌，{tile}超过了四张。",
    ),
    "impossible.winning_tile": ("The winning {tile} is not among the tiles.", "所胡的{tile}不在手牌里。"),
    "impossible.meld": ("{tile} is wild or the bonus tile, so it cannot be melded.", "{tile}是钻或花牌，不能碰或杠。"),
    "impossible.pungs": (
        "The pungs come to {count}, over the limit of {limit}.",
        "碰了 {count} 次，但每局最多只能碰 {limit} 次。",
    ),
    "impossible.chain": (
        "A chain of {count} needs as many replacements that count, but the hand has {limit}.",
        "连续补牌 {count} 次，但这手牌可计的杠和补花只有 {limit} 次。",
    ),
    "impossible.heavenly": (
        "A heavenly hand comes before any discard, so it has no open meld and no thrown wild.",
        "天胡是一张未打即胡，不可能有碰、明杠或打钻。",
    ),
    "impossible.heavenly_seat": (
        "Only the dealer can have a heavenly hand, and seat {seat} is not.",
        "只有庄家能天胡，{seat}不是庄家。",
    ),
}
