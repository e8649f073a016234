"""Each variant's and house rule's name, and what it does."""

TEXTS = {
    "variant.zongyang": ("Zongyang mahjong (枞阳麻将)", "枞阳麻将"),
    "variant.hongzhong": ("Hongzhong mahjong (红中麻将)", "红中麻将"),
    "option.max_pungs": ("Pungs a hand", "可碰次数"),
    "about.max_pungs": ("How often a player may pung in one hand. 0 forbids it.", "每人每局最多碰几次，0 为不可碰。"),
    "option.minimum_points": ("Minimum to win", "起胡分"),
    "about.minimum_points": (
        "The least that a hand's items must come to. Base points and the dealer bonus do not count.",
        "各项得分至少合计多少才能胡，底番和连庄分不算在内。",
    ),
    "option.max_points": ("Cap", "封顶"),
    "about.max_points": (
        "The most that a hand can be worth. Empty means no cap.",
        "一手牌最多算多少分，留空为不封顶。",
    ),
    "option.base_points": ("Base points", "底番"),
    "about.base_points": ("Added to every payment for a win.", "每家付分时另加的分数。"),
    "option.points": ("Item values", "各项分值"),
    "about.points": (
        "Other values for scoring items. For an item counted in steps, the value of one step.",
        "改动某些项目的分值；按次计的项目填每次的分值。",
    ),
    "option.excludes": ("Items that drop others", "不重复计分"),
    "about.excludes": (
        "When a hand has one item, the others listed for it are not scored.",
        "有某一项时，为它列出的其他项不再计分。",
    ),
    "option.wild_discard_points": ("Thrown wilds", "打钻分值"),
    "about.wild_discard_points": (
        "What a win counts after 1, 2, 3 and 4 wilds thrown in a row.",
        "连打一、二、三、四张钻后胡牌各算多少分。",
    ),
    "option.wild_run_counted": ("Which run of wilds counts", "打钻中断后怎么算"),
    "about.wild_run_counted": (
        "What happens when a player throws wilds, stops, and starts again.",
        "打钻中断后再打钻时的算法。",
    ),
    "choice.longest": ("The longest run", "算最长的一次"),
    "choice.latest": ("The latest run", "算最近的一次"),
    "choice.only": ("A second run is illegal", "中断后不许再打钻"),
    "option.bonus_tile_blooms": ("Bonus tiles bloom", "补花算杠开"),
    "about.bonus_tile_blooms": (
        "Whether winning on a bonus tile's replacement is a kong bloom.",
        "补花补进的牌胡牌是否算杠开。",
    ),
    "option.chain_scales": ("Several replacements in a turn", "连杠怎么算"),
    "about.chain_scales": (
        "Which items are paid again for each replacement in the winning turn.",
        "同一轮连续补牌后胡牌，哪些项目按次数累加。",
    ),
    "choice.direct_call": ("Direct call only", "只有直叫累加"),
    "choice.both": ("Direct call and kong bloom", "直叫和杠开都累加"),
    "choice.neither": ("Neither", "都不累加"),
    "option.straight_needs_runs": ("A straight needs three runs", "一龙须成三副顺子"),
    "about.straight_needs_runs": (
        "Whether 1 to 9 must be grouped as 123, 456, 789.",
        "一到九是否必须组成 123、456、789。",
    ),
    "option.all_honours_any_shape": ("All honours in any shape", "乱风可胡"),
    "about.all_honours_any_shape": (
        "Whether any 14 honours win, with no sets or pairs.",
        "十四张全是风牌时，不成牌型是否也能胡。",
    ),
    "option.indicator_count": ("Finding the indicator", "翻牌位置"),
    "about.indicator_count": ("Which dice say where the indicator is turned up.", "按哪次骰子的点数翻牌定钻。"),
    "choice.second_roll": ("The second throw", "第二次的点数"),
    "choice.both_rolls": ("Both throws together", "两次点数之和"),
    "option.dealer_bonus": ("Dealer bonus", "连庄加分"),
    "about.dealer_bonus": (
        "Whether a dealer who stays wins and loses 1, 3, 5… more on each payment.",
        "连庄时，庄家的每笔输赢是否依次加 1、3、5……分。",
    ),
    "option.winner_deals": ("The winner deals", "胡牌者坐庄"),
    "about.winner_deals": (
        "Whether the deal goes to the winner instead of the next seat.",
        "闲家胡牌后，是否由胡牌者而不是下家坐庄。",
    ),
    "option.seven_pairs": ("Seven pairs", "可胡七对"),
    "about.seven_pairs": ("Whether seven pairs is a winning shape.", "七对是否可以胡牌。"),
    "option.horses": ("Horses", "翻码张数"),
    "about.horses": ("How many horses the winner turns.", "胡牌后翻几张码。"),
    "option.horses_without_wild": ("Horses with no wild", "无红中翻码张数"),
    "about.horses_without_wild": (
        "How many horses a winner with no red dragon turns.",
        "手里没有红中时，胡牌后翻几张码。",
    ),
}
