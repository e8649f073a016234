"""The numbered rules that verdicts cite, in a player's words. The rules page and the manual are made from these.

A `reading` says what was decided where the published rule sheet is silent or unclear.
"""

# Each chapter, with the letter of its rules' numbers.
CHAPTERS = {
    "tiles": "T",
    "wall": "W",
    "play": "P",
    "winning": "H",
    "paying": "S",
    "hongzhong": "Z",
    "unseen": "B",
    "tables": "D",
}

TEXTS = {
    "chapter.tiles": ("Tiles and wilds", "牌与钻"),
    "rule.T1": (
        "There are four each of 1 to 9 in characters, dots and bamboo, and of the honours: four winds and three "
        "dragons.",
        "一副牌 136 张：万、筒、条各一到九，加东、南、西、北、红中、发财、白板，每种四张。后七种统称风牌。",
    ),
    "rule.T2": (
        "Each hand turns up an indicator, and the next kind is wild. After 9 comes 1, after North comes East, and "
        "dragons run red, green, white, red.",
        "每局翻开一张牌，它的下一种就是钻。九后面是一，东南西北循环，中发白循环。",
    ),
    "reading.T2": ("Nobody draws the indicator.", "翻牌不再摸进。"),
    "rule.T3": (
        "In a winning hand a wild can be any tile but the bonus tile, though never in a declared pung or kong.",
        "胡牌时，钻可以代替花牌以外的任何牌，组成顺子、对子或暗刻，但不能用来碰或杠。",
    ),
    "reading.T3": (
        "A wild may be a fifth copy. A thrown wild cannot be claimed.",
        "某种牌四张都用上了，钻仍可当第五张。打出的钻不能碰、不能杠。",
    ),
    "rule.T4": (
        "The green dragon is the bonus tile: set it aside and draw another. Only Thirteen Scattered may hold one when"
        " it wins.",
        "发财是花牌，亮出后补一张。除十三烂可带一张外，胡牌时手里不能有花牌。",
    ),
    "reading.T4": (
        "You may also keep it or discard it, but never pung or kong it.",
        "花牌可以留在手里，也可以打出，但不能碰、不能杠。",
    ),
    "rule.T5": (
        "A red dragon is either itself or a plain tile of the wild’s kind.",
        "红中既可作红中，也可顶替钻的本牌。例如四条是钻，红中可当普通的四条用。",
    ),
    "reading.T5": (
        "Each concealed one is read separately, and a meld of them as a whole. Used so, it is not a wild.",
        "手里的红中每张可各自决定怎么用，碰或杠的红中须整副一致。这样用的红中不算钻。",
    ),
    "rule.T6": (
        "T5 does not apply when the red or green dragon is wild. With green wild, red is the bonus tile, and a wild "
        "can be neither.",
        "红中是钻时，只当钻用。发财是钻时，红中改作花牌，不再顶替别的牌，钻也不能代替红中或发财。",
    ),
    "chapter.wall": ("Wall and deal", "砌牌与抓牌"),
    "rule.W1": (
        "Each side of the wall has 17 stacks of two. Tiles are drawn clockwise, and turns pass the other way: East, "
        "South, West, North. Seats keep their names all game.",
        "每边砌 17 墩，每墩两张。抓牌按顺时针，出牌按东、南、西、北逆时针轮转。整场对局座位名称不变。",
    ),
    "rule.W2": (
        "The dealer throws two dice and counts round from their own seat to the partner, who throws again. Drawing "
        "starts after both totals are counted off from the right end of the partner’s side.",
        "庄家掷两枚骰子，从自己数起，数到的一家是亲家，由亲家再掷一次。从亲家牌墙右端数过两次点数之和，从下一墩开始抓"
        "牌。",
    ),
    "rule.W3": ("The second throw finds the indicator.", "按第二次的点数翻牌。"),
    "reading.W3": (
        "It is the top tile of that stack on the partner’s side. A house may count both throws.",
        "在亲家的牌墙上数到这一墩，翻开上面一张。也可自定为按两次点数之和。",
    ),
    "rule.W4": (
        "Ordinary draws come from the front of the wall and replacements from its far end, upper tile first, skipping"
        " the indicator.",
        "平时从牌墙前端摸牌，补牌从末端拿，都是先上后下，遇到翻牌跳过。",
    ),
    "rule.W5": (
        "Starting with the dealer, everyone takes four tiles three times and then one, and the dealer one more. All "
        "the rest can be drawn.",
        "从庄家起每家抓三轮、每轮四张，再各抓一张，庄家多抓一张：庄家 14 张，闲家 13 张。余下的牌可以摸完。",
    ),
    "chapter.play": ("Play", "行牌"),
    "rule.P1": (
        "The dealer starts without drawing. On your turn you may kong, set aside a bonus tile or win; otherwise you "
        "discard, and unless someone claims that tile, the next seat draws.",
        "庄家不摸牌先行动。轮到自己时可以杠、补花或胡牌，不胡就打出一张；没人碰或杠，下家摸牌。",
    ),
    "rule.P2": (
        "Nobody may chow. Anyone holding two of the tile just discarded may pung it, or with three kong it, and the "
        "turn moves to them.",
        "不能吃。别人刚打出的牌，手里有两张可以碰，有三张可以杠，之后轮到碰杠的一家。",
    ),
    "rule.P3": (
        "Each player may pung only once in a hand, unless the house says otherwise.",
        "除非另有约定，每人每局只能碰一次。",
    ),
    "reading.P3": (
        "Claiming a kong does not use up your pung. A pung that you later make a kong still does.",
        "明杠不占碰的次数；碰后补杠，仍算碰过一次。",
    ),
    "rule.P4": (
        "On your turn, four alike in your hand make a concealed kong, and a fourth tile added to your pung makes an "
        "open one.",
        "轮到自己时，手里四张相同可以暗杠，碰过的牌再有第四张可以补杠。",
    ),
    "reading.P4": (
        "Either may be done at any time in the turn, even right after a pung.",
        "这一轮里随时可以杠，刚碰完也可以。",
    ),
    "rule.P5": (
        "A kong or a bonus tile is replaced at once, before anyone else moves, so neither is allowed once the wall is"
        " empty.",
        "杠或补花后须立即补牌，中间别人不能行动；牌墙摸完后不能再杠或补花。",
    ),
    "reading.P5": (
        "Before the first discard, anyone may set aside bonus tiles in any order. It stays the dealer’s turn, and the"
        " others’ replacements change nothing about the dealer’s win.",
        "第一张牌打出前，各家可按任意顺序补花。此时仍是庄家行动，别人补花不影响庄家的连杠次数和胡的那张牌。",
    ),
    "rule.P6": (
        "You win only on a tile that you drew yourself, or as dealer on the tiles you were dealt. You cannot win on a"
        " discard, rob a kong, or win right after a pung.",
        "只能自摸（含补进的牌），或庄家起手胡牌。不能点炮，不能抢杠，碰牌后也不能直接胡。",
    ),
    "rule.P7": (
        "The replacements drawn in one turn form a chain. A house may have a bonus tile reset it.",
        "同一轮里连续补牌的次数叫连杠次数，杠开和直叫按它计算。也可自定为补花后次数归零。",
    ),
    "rule.P8": (
        "Wilds thrown in one player’s consecutive discards are a wild run.",
        "自己接连打出的牌都是钻，就是连续打钻。",
    ),
    "reading.P8": (
        "The run may come at any time before the win. If it breaks you may start another, and the longest counts. A "
        "house may count the latest, or forbid a second.",
        "打钻不必紧接着胡牌；中断后可以再打，按最长的一次算。也可自定为按最近一次算，或不许再打。",
    ),
    "rule.P9": (
        "When the wall runs out with no winner the hand is exhausted; its last discard may still be punged. A record "
        "that stops sooner is incomplete.",
        "牌墙摸完仍无人胡牌为荒庄，最后打出的一张仍可以碰。记录没到这一步就停了，算记录不全。",
    ),
    "chapter.winning": ("Winning", "胡牌"),
    "rule.H1": (
        "The usual shape is a pair and four sets. A set is three in a row of one suit, three alike, a pung or a kong.",
        "常规牌型是四副牌加一对将。顺子、刻子、碰、杠各算一副。",
    ),
    "rule.H2": (
        "Seven pairs also wins, with no pung or kong of any kind. Four alike count as two pairs.",
        "七对也能胡，但不能有任何碰或杠。四张相同算两对。",
    ),
    "rule.H3": (
        "Thirteen Scattered has no pung or kong. Wilds aside, no honour appears twice and tiles of one suit differ by"
        " 3 or more. The bonus tile is an honour here.",
        "十三烂不能有碰或杠。除钻以外，风牌不重复，同一门的牌相差至少 3。花牌在这里算风牌。",
    ),
    "reading.H3": (
        "Its wilds only fill the hand up to 14 and stand for nothing, since with a suit missing there are just 13 "
        "tiles that fit. Other items look at the remaining tiles, so with one suit it is a half flush too.",
        "缺一门后最多只有 13 张合要求的牌，所以钻只用来凑满 14 "
        "张，不代表具体的牌。其他项目只看钻以外的牌，只有一门时另算凑一色。",
    ),
    "rule.H4": ("A hand may be made of honours alone.", "一手牌可以全是风牌。"),
    "reading.H4": (
        "It must still be four sets and a pair, or seven pairs. A house may let any 14 honours win, and such a hand "
        "never scores any-tile wait.",
        "风一色仍须是常规牌型或七对。也可自定为乱风可胡，乱风不算跑风。",
    ),
    "rule.H5": (
        "The hand, pungs and kongs included, must lack at least one of the three suits.",
        "必须打缺：连同碰、杠在内，万、筒、条至少缺一门。",
    ),
    "rule.H6": (
        "After throwing a wild, you can win only with a hard hand, an any-tile wait, a kong bloom or a direct call.",
        "打过钻的人，只能胡硬牌、跑风、杠开或直叫。",
    ),
    "rule.H7": (
        "The items must add up to 3 points, or the house’s minimum. Where the tiles can be read in several ways, the "
        "best winning one counts, up to the house’s cap.",
        "各项合计至少 3 分（可自定）才能胡。同一手牌有多种组法时，取能胡且分数最高的一种；有封顶的按封顶算。",
    ),
    "reading.H7": (
        "Base points and the dealer bonus are no help in reaching the minimum.",
        "底番和连庄加分不计入起胡分。",
    ),
    "chapter.paying": ("Paying and the deal", "结算与坐庄"),
    "rule.S1": (
        "The streak counts the hands that the dealer has already dealt in a row. The dealer bonus is nothing at "
        "first, then 1, 3, 5, 7 and so on.",
        "连庄数是庄家此前已连续坐庄的局数。刚上庄不加分，之后依次加 1、3、5、7……分。",
    ),
    "rule.S2": ("Each loser pays the winner. An exhausted hand pays nothing.", "每个输家都向胡牌者付分。荒庄不付分。"),
    "reading.S2": (
        "Each pays the hand’s points plus the base points, and the dealer bonus on top if the dealer pays or is paid."
        " The rule sheet gives base points no value, so they are 0 unless the house sets them.",
        "每家付牌的分数加底番；庄家付出或收进的每一笔再加连庄分。原规则没有写底番是多少，所以除非自定，底番为 0。",
    ),
    "rule.S3": (
        "East deals first. A dealer who wins, or whose hand is exhausted, deals again. Otherwise the deal passes to "
        "the next seat, or to the winner if the house prefers, and the streak starts over.",
        "东家先坐庄。庄家胡牌或荒庄则连庄；闲家胡牌则下家坐庄（也可自定为胡牌者坐庄），连庄数归零。",
    ),
    "rule.S4": (
        "Nobody is paid for an illegal or incomplete hand. The deal still moves as it did at the table: as after a "
        "win if someone declared one to end the hand, and otherwise as after an exhausted hand.",
        "违规或记录不全的一局不计分。庄家仍按桌上的实际情况轮换：以有人宣布胡牌结束的按胡牌处理，否则按荒庄处理。",
    ),
    "chapter.hongzhong": ("Hongzhong mahjong", "红中麻将"),
    "reading.hongzhong": (
        "The rule sheet names this game but gives no rules, so all of these follow common play. Robbing a kong is not"
        " part of them.",
        "原规则只提到这种玩法，没有写细则，以下均按通行打法整理，不含抢杠。",
    ),
    "rule.Z1": (
        "There are 112 tiles: the three suits and four red dragons, which are always wild. There is no indicator, no "
        "bonus tile and no dice.",
        "共 112 张：万、筒、条加四张红中，红中固定是钻。没有翻牌和花牌，也不掷骰子。",
    ),
    "rule.Z2": (
        "The last six tiles are kept back as horses. Replacements come from just before them.",
        "最后六张留作码，不能摸。补牌从码前面拿。",
    ),
    "rule.Z3": (
        "Play is as in Zongyang, but you may pung as often as you like. Four sets and a pair win, and so do seven "
        "pairs unless the house forbids them. There is no minimum and no need to lack a suit.",
        "行牌与枞阳麻将相同，但碰的次数不限。常规牌型和七对（可自定不许）都能胡，不用打缺，没有起胡分。",
    ),
    "rule.Z4": (
        "The winner turns four horses, or six with no red dragon in the hand. Each loser pays 1, and 1 more for every"
        " horse that is a 1, 5, 9 or red dragon. The dealer has no bonus.",
        "胡牌后翻四张码，手里没有红中翻六张。每家付 1 分，每中一张一、五、九或红中再加 1 分。没有连庄加分。",
    ),
    "rule.Z5": (
        "Kongs are paid straight away, and stay paid in an exhausted hand. For a claimed kong the discarder pays 1; "
        "for any other, every opponent pays 1.",
        "杠分当场结算，荒庄也不退。明杠由放杠的人付 1 分，暗杠和补杠其余各家各付 1 分。",
    ),
    "rule.Z6": (
        "The winner deals next, and after an exhausted hand the same dealer. An illegal or incomplete hand pays "
        "nothing, not even its kongs, though a false winner still deals next.",
        "胡牌者下一局坐庄，荒庄则庄家不变。违规或记录不全的一局连杠分也不计，但诈胡的人仍坐下一局的庄。",
    ),
    "chapter.unseen": ("Logs with unseen tiles", "有牌没看到的牌谱"),
    "rule.B1": (
        "A log may leave tiles unseen, in a deal or a draw. Every discard and claim must still be seen.",
        "牌谱里的起手牌和摸牌可以记为没看到，但每一次打牌、碰、杠都必须看到。",
    ),
    "rule.B2": (
        "A discard, pung, kong or bonus uses the player's known tiles first, and unseen ones for the rest. Those then"
        " count toward the four of their kind.",
        "打牌、碰、杠、补花先用该玩家已知的牌，不够的算作没看到的牌，并计入这种牌的四张之内。",
    ),
    "rule.B3": (
        "The tiles that a winner lays down must be the right number, and include every tile known to be in their "
        "hand. The win is then scored as usual.",
        "胡牌者亮出的牌张数必须正确，并包含已知在其手中的每一张牌，然后照常算分。",
    ),
    "rule.B4": (
        "A win cannot be checked unless the winning tile was seen, and a winner with unseen tiles laid them down.",
        "必须看到胡的那张牌；胡牌者若有没看到的牌，还必须记下亮牌，否则无法核对。",
    ),
    "chapter.tables": ("Other tables", "其他桌规"),
    "reading.tables": ("These follow room apps, not the rule sheet.", "以下依照房卡软件的玩法，不是原规则的内容。"),
    "rule.D1": (
        "Two or three may play, with all the tiles and all four sides of the wall. Three are East, South and West; two "
        "are East and West.",
        "也可以两人或三人打，仍用全副牌、砌四边牌墙。三人是东、南、西家，两人是东、西家。",
    ),
    "rule.D2": (
        "The wild may be named, with no indicator or dice. Draws then come from the wall’s front, and replacements "
        "from its very back.",
        "可以直接指定钻，不翻牌也不掷骰子。此时从牌墙最前面摸牌，从最后面补牌。",
    ),
    "rule.D3": (
        "A club’s own items are granted by the table, on trust. They are added after the minimum is met, and before "
        "the cap.",
        "自定番种由桌上认定，不作核验。它们不计入起胡分，但受封顶限制。",
    ),
    "rule.D4": ("A house may have kongs paid as in Z5, at its own value.", "可自定杠分，付法同 Z5。"),
    "rule.D5": (
        "Players may put up side stakes for one hand. Each loser then also pays their own and the winner’s.",
        "每局各家可以飘分，只管这一局。输家另付自己的飘分和胡牌者的飘分。",
    ),
    "rule.D6": (
        "The stake multiplies every payment that is worked out, side stakes and kongs included, but not the points.",
        "算出的每一笔输赢（含飘分和杠分）都乘以底分，牌的分数不变。",
    ),
    "rule.D7": (
        "An abandoned hand pays nothing, not even kongs, leaves the deal as it was, and counts as no hand. A game of "
        "such hands alone counts as no game.",
        "中止的一局不计分，杠分也不计，庄家和连庄数不变，不算局数。只有中止局的对局不算场数。",
    ),
    "reading.items": (
        "Only the winner scores. Items add up, unless one is said to replace another.",
        "只有胡牌者得分。除注明不另算的以外，各项累加。",
    ),
    "reading.nine_tiles": ("A kong brings four tiles to the count, not three.", "杠按四张计，不按三张。"),
    "reading.any_tile_wait": (
        "If the winning tile is itself wild, a second wild is needed. Thirteen Scattered has no pair, so it never "
        "scores this.",
        "摸到的是钻时，手里须另有一张钻。十三烂没有对子，不算跑风。",
    ),
    "reading.kong_bloom": (
        "Replacing a bonus tile counts too, because the rule sheet lists bonus tiles with kongs.",
        "原规则把补花归在杠里，所以补花后胡牌也算。",
    ),
    "reading.direct_call": (
        "The rule sheet gives 3 + 3 for one kong and says that it follows the kongs: 6, 9, 12 and so on.",
        "每连杠一次 3 分，再加跑风 3 分，即 6、9、12……分。",
    ),
    "reading.red_dragons": ("Wilds do not count toward the three or four.", "钻不计入张数。"),
    "reading.luxury_seven_pairs": (
        "It is scored once, however many fours there are, and seven pairs is not added.",
        "有几组四张都只算一次，不再另算七对。",
    ),
    "reading.straight": (
        "The nine tiles may be grouped in any way, unless the house asks for three runs.",
        "九张牌怎么组合都可以，除非自定须成三副顺子。",
    ),
    "reading.heavenly": (
        "The dealer may first kong or set aside bonus tiles, and those replacements count as a chain. Without them "
        "there is no winning tile.",
        "庄家可以先杠或补花，这些补牌计入连杠；没有补牌时，不存在胡的那张牌。",
    ),
    "reading.wild_discard": (
        "One to four wilds make the win count 10, 30, 90 or 200 in place of its usual 1.",
        "连打一到四张钻，胡牌分别算 10、30、90、200 分，不再另算胡牌的 1 分。",
    ),
}
