"""Hongzhong's house rules and horses."""

TEXTS = {
    "variant.hongzhong": ("Hongzhong mahjong (红中麻将)", "红中麻将"),
    "option.seven_pairs": ("Seven pairs", "可胡七对"),
    "about.seven_pairs": ("Whether seven pairs is a winning shape.", "七对是否可以胡牌。"),
    "option.horses": ("Horses", "翻码张数"),
    "about.horses": ("How many horses the winner turns.", "胡牌后翻几张码。"),
    "option.horses_without_wild": ("Horses with no wild", "无红中翻码张数"),
    "about.horses_without_wild": (
        "How many horses a winner with no red dragon turns.",
        "手里没有红中时，胡牌后翻几张码。",
    ),
    "item.horses": ("Horses (中码)", "中码"),
    "when.horses": ("For each horse that is a 1, 5, 9 or red dragon.", "翻出的码中，每张一、五、九或红中计一次。"),
    "reason.horses": ("Of the horses {tiles}, these hit: {other_tiles}.", "翻码{tiles}，其中{other_tiles}中码。"),
    "lacks.horses": ("{count} of the horses hit", "中码的是 {count} 张"),
    "impossible.horses": (
        "This win turns {needed} horses, not {count}.",
        "这手牌应翻 {needed} 张码，实际是 {count} 张。",
    ),
}
