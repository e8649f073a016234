"""Why input is unreadable. The part of a code before the dot is the fault's own code."""

TEXTS = {
    "invalid_json": (
        "This is not valid JSON at line {line}, column {column}, near “{text}”.",
        "JSON 格式有误：第 {line} 行第 {column} 列，“{text}”附近。请确认引号、逗号和冒号都是半角。",
    ),
    "invalid_json.empty": ("There is nothing to read. Expected a JSON object.", "内容为空，应为一个 JSON 对象。"),
    "invalid_json.truncated": (
        "The JSON stops before its end: a closing quote or bracket is missing.",
        "JSON 不完整：缺少结尾的引号或括号。",
    ),
    "invalid_json.number": ("A number is too large to read.", "有一个数字过大，无法读取。"),
    "invalid_json.value": ("A value cannot be read: {detail}", "有一个值无法读取：{detail}"),
    "unreadable_file": ("Cannot read {name}: {detail}.", "无法读取文件 {name}：{detail}。"),
    "invalid_encoding": (
        "The text is not UTF-8, UTF-16 or GB18030. Save it as UTF-8.",
        "文本编码不是 UTF-8、UTF-16 或 GB18030，请另存为 UTF-8。",
    ),
    "too_large": ("A record may take up to {limit:,} bytes.", "一份牌谱不能超过 {limit:,} 字节。"),
    "too_large.values": (
        "This holds more values than the limit of {hands} hands of {moves} moves allows.",
        "内容过多：最多 {hands} 局，每局最多 {moves} 步。",
    ),
    "too_deep": ("JSON may be nested up to {limit} deep.", "JSON 嵌套不能超过 {limit} 层。"),
    "too_many_hands": ("A game may have up to {limit} hands.", "一场对局最多 {limit} 局。"),
    "too_many_moves": ("A hand may have up to {limit} moves.", "一局最多 {limit} 步。"),
    "too_many_faults": ("Reading stopped after {limit} faults.", "已发现 {limit} 处错误，不再继续检查。"),
    "metadata_too_large": ("“metadata” may take up to {limit:,} bytes.", "“metadata”不能超过 {limit:,} 字节。"),
    "name_too_long": ("A name may have up to {limit} characters.", "名字最多 {limit} 个字。"),
    "value_too_large": ("This value may be up to {limit:,}.", "此数值不能超过 {limit:,}。"),
    "unsafe_number": (
        "A number beyond ±9,007,199,254,740,991 cannot be kept exactly. Send it as a string.",
        "绝对值超过 9,007,199,254,740,991 的数字无法原样保存，请改用字符串。",
    ),
    "duplicate_key": ("“{key}” is given twice. Keep one.", "“{key}”出现了两次，请只保留一个。"),
    "unknown_key": (
        "“{key}” is not known here. The nearest known key is “{nearest}”.",
        "无法识别“{key}”，最接近的字段是“{nearest}”。",
    ),
    "unknown_key.none_near": ("“{key}” is not known here.", "无法识别“{key}”。"),
    "unknown_key.win_tile": (
        "A win has no “tile”: the winning tile is the one last drawn.",
        "胡牌这一步不填“tile”：所胡的就是最后摸到的那张牌。",
    ),
    "required": ("“{key}” is required.", "缺少“{key}”。"),
    "required.figure": ("The claim needs “points” or “deltas”.", "报分须填写“points”或“deltas”。"),
    "required.hands": ("“hands” is required, or else “totals”.", "缺少“hands”（只记总分时填“totals”）。"),
    "required.dealer": (
        "A hand that gives “streak” must also name its “dealer”.",
        "填了“streak”的一局须同时填写“dealer”。",
    ),
    "required.winner": (
        "A claim with points needs a “winner”. A payment between seats has only “deltas”.",
        "报了胡牌分数就须填写“winner”；罚分等单纯的转分只填“deltas”。",
    ),
    "invalid_value.players": (
        "A game with hands has 2 to 4 players; found {count}. For more, give “totals” in place of “hands”.",
        "逐局记录的对局须有 2 到 4 位玩家，这里是 {count} 位。人数更多时，请用“totals”只记总分。",
    ),
    "invalid_value.seat": (
        "A table of {count} has seats 0 to {most}; found {number}.",
        "{count} 人桌的座位是 0 到 {most}，这里却是 {number}。",
    ),
    "invalid_value.by_seat": (
        "Expected one for each of the {expected} seats; found {count}.",
        "{expected} 个座位应各有一项，这里有 {count} 项。",
    ),
    "too_many_items": ("A club may have up to {limit} items of its own.", "自定番种最多 {limit} 个。"),
    "reserved_name": (
        "“{text}” is a scoring item already. Give it another value under “points”.",
        "“{text}”是已有的计分项目，要改它的分值请用“各项分值”。",
    ),
    "blank_name.item": ("An item needs a name.", "番种的名字不能为空。"),
    "unknown_item": (
        "“{text}” is not one of this table's own items, which are: {choices}.",
        "“{text}”不是本桌的自定番种。现有的是：{choices}。",
    ),
    "unknown_item.none": (
        "“{text}” cannot be declared: the house rule “own_items” lists none.",
        "不能申报“{text}”：本桌规则里没有自定番种（own_items）。",
    ),
    "duplicate_item": (
        "“{text}” is declared twice. Each of these counts once: {choices}.",
        "“{text}”申报了两次。以下每项只能计一次：{choices}。",
    ),
    "not_in_variant.kongs": (
        "Kongs are not paid at this table: the house rule “kong_points” is 0.",
        "本桌不付杠分（kong_points 为 0），不能记杠分。",
    ),
    "mixed_evidence.abandoned": ("A hand with a win was not abandoned.", "已经有人胡牌的一局不能算中止。"),
    "invalid_value": ("{parts}.", "{parts}。"),
    "expected.choice": ("Expected one of {choices}", "应为 {choices} 之一"),
    "expected.integer": ("Expected a whole number", "应为整数"),
    "expected.integer.between": (
        "Expected a whole number from {least:,} to {most:,}",
        "应为 {least:,} 到 {most:,} 的整数",
    ),
    "expected.integer.only": ("Expected the whole number {number}", "应为整数 {number}"),
    "expected.integer.from": ("Expected a whole number of {least} or more", "应为不小于 {least} 的整数"),
    "expected.number": ("Expected a number", "应为数字"),
    "expected.boolean": ("Expected true or false", "应为 true 或 false"),
    "expected.text": ("Expected text", "应为文本"),
    "expected.text.between": ("Expected text of {least} to {most} characters", "应为 {least} 到 {most} 个字的文本"),
    "expected.text.pattern": ("Expected text of the form {pattern}", "应为符合 {pattern} 的文本"),
    "expected.date": ("Expected a date such as 2026-03-14", "应为日期，如 2026-03-14"),
    "expected.time": ("Expected a time such as 2026-03-14T19:30:00+08:00", "应为时间，如 2026-03-14T19:30:00+08:00"),
    "expected.id": ("Expected an id", "应为编号"),
    "expected.list": ("Expected a list", "应为列表"),
    "expected.list.of": ("Expected a list of {count}", "应为有 {count} 项的列表"),
    "expected.list.between": ("Expected a list of {least} to {most}", "应为有 {least} 到 {most} 项的列表"),
    "expected.object": ("Expected an object", "应为对象"),
    "got.value": ("found {text}", "实际是 {text}"),
    "got.list": ("found a list of {count}", "实际是有 {count} 项的列表"),
    "got.object": ("found an object", "实际是一个对象"),
    "control_character": ("“{text}” holds a control character.", "“{text}”含有控制字符。"),
    "blank_name": ("A player needs a name.", "玩家名字不能为空。"),
    "duplicate_player": (
        "“{text}” sits twice. Give each player a different name.",
        "“{text}”出现了两次，玩家的名字不能相同。",
    ),
    "invalid_time": (
        "“{text}” is not a time. Write the year (1900 to 2999) first, like 2026/3/14 or 2026-03-14T19:30:00+08:00.",
        "“{text}”不是有效的时间。请先写年份，如 2026年3月14日、2026/3/14 19:30，年份在 1900 到 2999 之间。",
    ),
    "no_hands": ("A game needs at least one hand.", "一场对局至少要有一局。"),
    "no_evidence": (
        "A hand needs “wall” or “deal” with its moves, or “showdown”, “exhausted”, “abandoned” or “winner”. "
        "A payment between seats has only a “claim” with “deltas”.",
        "每局须有“wall”或“deal”及每一步的记录，或者“showdown”“exhausted”“abandoned”“winner”之一；罚分等转分只填“claim”里的“deltas”。",
    ),
    "mixed_evidence": (
        "“{key}” does not belong in a hand with “{other_key}”.",
        "有“{other_key}”的一局不能再填“{key}”。",
    ),
    "mixed_evidence.totals": (
        "A game has “hands” or “totals”, not both.",
        "“hands”和“totals”只能填一个：要么逐局记录，要么只记总分。",
    ),
    "wrong_count.totals": (
        "Expected one total for each of the {expected} players; found {count}.",
        "{expected} 位玩家应各有一个总分，这里有 {count} 个。",
    ),
    "not_in_variant": ("{variant} has no “{key}”.", "{variant}没有“{key}”。"),
    "wrong_count": ("Expected {expected} tiles; found {count}.", "应有 {expected} 张牌，实际有 {count} 张。"),
    "wrong_count.deal": (
        "Exactly one seat, the dealer, is dealt 14 tiles; here {count} are.",
        "只有庄家一人起手 14 张，这里却有 {count} 家是 14 张。",
    ),
    "wrong_count.too_many": ("A list may hold up to {limit} tiles.", "一个列表最多 {limit} 张牌。"),
    "wrong_count.too_long": (
        "Tiles may be written in up to {limit:,} characters.",
        "牌的写法不能超过 {limit:,} 个字符。",
    ),
    "dealer_conflict": (
        "“dealer” names seat {seat}, but seat {other_seat} is dealt 14 tiles.",
        "“dealer”填的是{seat}，但起手 14 张的是{other_seat}。",
    ),
    "own_kong": ("A seat cannot pay for its own kong.", "不能自己给自己付杠分。"),
    "unbalanced": (
        "With no “points”, the payments must sum to zero; these sum to {total}.",
        "未填“points”时，各家得失之和须为零，现在是 {total}。",
    ),
    "tile.unknown": (
        "“{text}” is not a tile. Write 1m-9m, 1p-9p, 1s-9s, E S W N C F P, or Chinese names.",
        "“{text}”不是牌名。可以写一万、三筒、九条、东、红中，或 1m-9m、1p-9p、1s-9s、E S W N C F P。",
    ),
    "tile.no_suit": (
        "In “{text}”, {digits} has no suit. Put m, p or s straight after it.",
        "“{text}”中的 {digits} 没有花色，请紧接着写上万、筒、条（或 m、p、s）。",
    ),
    "tile.not_one": ("Expected one tile, but “{text}” is {count}.", "此处应为一张牌，“{text}”却是 {count} 张。"),
    "tile.ambiguous_dragon": (
        "{rank}z is the red dragon in some tools and the white in others. Write C for red or P for white.",
        "{rank}z 在有的软件里是红中，有的是白板。红中请写 C，白板请写 P。",
    ),
    "tile.ambiguous_suit": (
        "{rank}t could be 条 or 筒. Write {rank}s for bamboo or {rank}p for dots.",
        "{rank}t 分不清是条还是筒。条请写 {rank}s，筒请写 {rank}p。",
    ),
    "tile.not_in_variant": ("{variant} is played without {tile}.", "{variant}不用{tile}。"),
    "tile.unseen": (
        "“?” stands for an unseen tile only in a “deal” and in the draws that follow it. Name this tile.",
        "“?”表示没看到的牌，只能用在起手牌（deal）和其后的摸牌里，这里须写明是哪张牌。",
    ),
    "required.shown": (
        "Seat {seat} wins with unseen tiles, so “shown” must list the concealed tiles as they were laid down.",
        "{seat}胡牌时手里有没看到的牌，须在“shown”（亮牌）里写出亮出的手牌。",
    ),
    "required.winning_draw": (
        "Seat {seat} wins on this draw, so its tile must be named.",
        "{seat}摸这张牌胡牌，须写明是哪张，不能写“?”。",
    ),
    "required.log": ("A position needs a hand with a “deal” or a “wall”.", "须提供带有“deal”或“wall”的一局。"),
}
