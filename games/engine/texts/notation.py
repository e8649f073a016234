"""What is wrong with a line of text notation. The part of a code before the dot is the fault's own code."""

_ACTIONS = ("draw, discard, pung, kong, bonus, win or chow", "摸、打、碰、杠、补、胡、吃")

TEXTS = {
    "at_column": (
        "Line {line}, column {column}: {parts} The line reads “{text}”.",
        "第 {line} 行第 {column} 列：{parts}这一行写的是“{text}”。",
    ),
    "at_line": ("Line {line}: {parts}", "第 {line} 行：{parts}"),
    "words": ("“{text}”", "“{text}”"),
    "invalid_line": (
        "Expected a field such as “players: A, B, C, D”, the start of a hand such as “hand 1”, or a seat and its "
        "actions such as “East discard 3m”. Start a remark with #.",
        "每行应是一个字段（如“玩家: 甲 乙 丙 丁”）、一局的开头（如“第1局”），或座位加动作（如“东家 打 3万”）。"
        "备注请以 # 开头。",
    ),
    "invalid_line.no_seat": (
        "Expected a seat or a player's name before the actions, as in “East discard 3m”.",
        "动作前面应先写座位或玩家的名字，如“东家 打 3万”。",
    ),
    "invalid_line.too_long": ("Expected up to {limit:,} characters.", "这里最多写 {limit:,} 个字符。"),
    "invalid_line.actions": ("Expected up to {limit} actions on one line.", "一行最多写 {limit} 个动作。"),
    "invalid_line.settings": ("Expected up to {limit} settings.", "最多写 {limit} 项。"),
    "invalid_line.second_time": (
        "Expected one time for a seat's actions. Start a new line for another.",
        "一家的一行动作只能标一个时间，另一个时间请另起一行。",
    ),
    "invalid_line.time_and_metadata": (
        "This move has both a time and metadata. Put the time in the metadata as “video_time”.",
        "这一步既有时间又有附加信息，请把时间写进附加信息的“video_time”里。",
    ),
    "unknown_field": (
        "“{text}” is not a field, a seat or a player. Expected one such as players, rules, indicator, East, shown or "
        "claim. Start a remark with #.",
        "“{text}”不是字段、座位或玩家的名字。应为玩家、时间、规则、翻牌、东家、亮牌、报分等。备注请以 # 开头。",
    ),
    "unknown_field.nearest": (
        "“{text}” is not a field, a seat or a player. Expected one such as “{nearest}”. Start a remark with #.",
        "“{text}”不是字段、座位或玩家的名字，是否应为“{nearest}”？备注请以 # 开头。",
    ),
    "unknown_seat": (
        "“{text}” is not a seat. Expected {seats}, or a name from the “players” line above.",
        "“{text}”不是座位。应为{seats}，或前面“玩家”一行里的名字。",
    ),
    "unknown_seat.players": (
        "“{text}” is not a seat or a player. Expected {seats}, or one of {choices}.",
        "“{text}”不是座位，也不是玩家。应为{seats}，或{choices}之一。",
    ),
    "unknown_action": (
        f"“{{text}}” is not an action. Expected {_ACTIONS[0]}, each with at most one tile.",
        f"“{{text}}”不是动作。应为{_ACTIONS[1]}之一，每个动作后面最多写一张牌。",
    ),
    "unknown_action.none": (
        f"Expected an action after the seat: {_ACTIONS[0]}.",
        f"座位后面应写动作：{_ACTIONS[1]}。",
    ),
    "duplicate_field": (
        "{parts} is already given in line {line}. Keep one.",
        "{parts}在第 {line} 行已经写过，请只保留一处。",
    ),
    "duplicate_field.hand": (
        "This hand already has {parts} in line {line}. Keep one, or start the next hand with a line such as “hand 2”.",
        "这一局的{parts}在第 {line} 行已经写过。请只保留一处；如果是下一局，请先写一行“第2局”。",
    ),
    "second_game": (
        "A second game starts here, but one was expected. Send each by itself, or import the file.",
        "从这里开始是另一场对局，但此处一次只能读一场。请分开提交，或者导入整个文件。",
    ),
    "not_one_hand": ("Expected exactly one hand.", "此处应当只写一局。"),
    "no_hands.text": (
        "A game needs at least one hand. Expected a line such as “hand 1” and its moves, or else “totals”.",
        "一场对局至少要有一局。应接着写“第1局”和这一局的内容，或者只写“总分”。",
    ),
    "no_evidence.text": (
        "This hand does not say what happened. Expected moves, or a line for “winner”, “exhausted” or “deltas”.",
        "这一局没有写经过。应写出每一步，或者写“胡家”“荒庄”“得失”之一。",
    ),
    "required.players": (
        "Expected a line such as “players: A, B, C, D” before the first hand.",
        "第一局之前应有一行写玩家，如“玩家: 甲 乙 丙 丁”。",
    ),
    "required.line": ("This hand needs a line for “{key}”.", "这一局缺少“{key}”一行。"),
    "required.shown_line": (
        "{seat} wins with tiles that were not seen. Expected a line “shown:” with the concealed tiles as laid down.",
        "{seat}胡牌时手里有没看到的牌，应加一行“亮牌:”，写出亮出的手牌（含胡的那张，不含碰、杠的牌）。",
    ),
    "required.winning_draw_line": (
        "{seat} wins on a draw that is not named. Expected its tile, as in “draw 5m win”.",
        "{seat}胡的那张牌没有写明。应写出摸到的牌，如“摸 5万 胡”。",
    ),
    "required.winner_line": (
        "Expected a “winner” line, or the moves, for a claim with points. A payment between seats has only “deltas”.",
        "报了胡牌分数，就应写“胡家”或每一步的记录；罚分等单纯的转分只写“得失”。",
    ),
    "required.tile.draw": (
        "Expected the tile that was drawn, or ? if it was not seen.",
        "“摸”后面应写摸到的牌，没看到就写 ?。",
    ),
    "required.tile.discard": ("Expected the tile that was discarded, such as 3m or W.", "“打”后面应写打出的牌。"),
    "required.tile.kong": (
        "Expected the kong's tile. Only a kong that claims a discard may leave it out.",
        "“杠”后面应写杠的牌。只有杠别家刚打出的牌时才可以不写。",
    ),
    "required.tile.claim": (
        "Expected the tile that was claimed, since nothing has been discarded yet.",
        "前面还没有人出牌，应写明要的是哪张牌。",
    ),
    "tile.unseen_line": (
        "Expected a tile. “?” stands only for one that was dealt or drawn, in a hand with no wall.",
        "这里应写明是哪张牌。“?”只能用于起手牌和摸牌，记了牌墙的局不能用。",
    ),
    "wrong_count.dealt": (
        "Expected 13 tiles, or 14 for the dealer; found {count}. Write ? for each tile that was not seen.",
        "起手应是 13 张，庄家 14 张，这里有 {count} 张。没看到的牌每张写一个 ?。",
    ),
    "wrong_count.dealer": (
        "{seat} deals this hand, so 14 tiles are expected; found 13. If another seat dealt, add a “dealer” line.",
        "这一局由{seat}坐庄，起手应是 14 张，这里只有 13 张。如果是别家坐庄，请加一行“庄家:”。",
    ),
    "mixed_evidence.log": (
        "“{key}” is only for a hand without moves. Here the moves show it.",
        "“{key}”只用于不记每一步的局；记了每一步，就不用再写。",
    ),
    "mixed_evidence.winner": (
        "Expected the moves to end with this seat's win.",
        "写了胡家，最后一步就应是这一家胡牌。",
    ),
    "mixed_evidence.exhausted": (
        "This hand's moves end with a win, so it is not exhausted.",
        "这一局最后有人胡牌，不是荒庄。",
    ),
    "invalid_value.names": (
        "Expected 2 to 4 names (up to 32 with “totals”). Separate them with commas if a name has a space.",
        "应写 2 到 4 位玩家的名字（只记总分时最多 32 位）。名字里有空格时，请用逗号或顿号隔开。",
    ),
    "invalid_value.number": ("Expected a whole number; found “{text}”.", "应为整数，这里写的是“{text}”。"),
    "invalid_value.deltas": (
        "Expected a number for each seat, from East on; found “{text}”.",
        "应从东家起按座位顺序每家写一个数，这里写的是“{text}”。",
    ),
    "invalid_value.claim": (
        "Expected the hand's points, each seat's payment, or both, as in “18 / +54 -18 -18 -18”; found “{text}”.",
        "应写胡牌分数、各家得失，或两者都写（如“18 / +54 -18 -18 -18”），这里写的是“{text}”。",
    ),
    "invalid_value.answer": ("Expected yes or no; found “{text}”.", "应为“是”或“否”，这里写的是“{text}”。"),
    "invalid_value.dice": (
        "Expected two throws of two dice, as in “3 4, 2 6”; found “{text}”.",
        "应写两次掷骰的四个点数，如“3 4, 2 6”，这里写的是“{text}”。",
    ),
    "invalid_value.meld": (
        "Expected pung, added_kong, claimed_kong or concealed_kong, then its tile; found “{text}”.",
        "应写碰、加杠、明杠或暗杠，再写一张牌，这里写的是“{text}”。",
    ),
    "invalid_value.setting": (
        "Expected a name, = and a value, as in “max_pungs=2”; found “{text}”.",
        "应写成“名称=值”，如“max_pungs=2”，这里写的是“{text}”。",
    ),
    "invalid_value.json": (
        "Expected valid JSON that ends on this line.",
        "这里应是一段完整有效的 JSON，写在同一行里。",
    ),
    "invalid_value.video_time": (
        "Expected a time in the video, such as @12:40 or @1:02:05.",
        "“@”后面应写视频里的时间，如 @12:40 或 @1:02:05。",
    ),
    "invalid_value.winning_tile": (
        "Expected the winning tile's draw before the win, as in “draw 5m win”.",
        "胡的牌应写在“摸”后面，如“摸 5万 胡”。",
    ),
}
