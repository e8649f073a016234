"""What the Chinese and English words of a heading or a label suggest. The figures overrule them."""

import re
from functools import lru_cache
from typing import Literal

from replays.imports.sheets.cells import fold
from replays.imports.sheets.mapping import ColumnRole, LineRole

# The role that a heading suggests, or what else its column is about.
Topic = ColumnRole | Literal["place", "total", "loser"]

_NUMBER = r"(?: ?(?:no|nr|num|number|id|uuid|key|ref|#|编号|序号|号|数|次))?"
_TOPICS: dict[Topic, str] = {
    "date": r"(?:.* )?(?:date|time|timestamp|datetime)(?: .*)?|day|when|played(?: at| on)?|(?:created|started) at"
    r"|.*(?:日期|时间|時間|日付|日時).*|日|日子|比赛日",
    "year": r"year|年|年份|年度",
    "month": r"month|月|月份",
    "number": r"#|no|nr|num|number|id|index|row|seq|序号?|序號|编号|編號|行号",
    "game": rf"(?:game|match|session|table|hanchan|evening|night|week"
    rf"|场|場|场次|桌|台|对局|牌局|半庄|半荘|試合|回戦|将|期){_NUMBER}"
    r"|第几[场桌]",
    "hand": rf"(?:hand|round|deal|局|盘|盤|把|手|轮|輪|圈|回合|回){_NUMBER}|第几[局盘把轮]",
    "title": r"title|event|tournament|标题|赛事|比赛|活动|(?:赛事|比赛|活动)名称",
    "remark": r"remarks?|notes?|comments?|memo|description|备注.*|備註|備考|说明|注|附注",
    "winner": r"(?:winner|赢家) ?\d?|won by|胜者|[胡和]牌(?:者|人|玩家)?|[胡和]家",
    "loser": r"(?:loser|输家|负者) ?\d?",
    "dealer": r"dealer|banker|庄家?|莊家?|坐庄",
    "streak": r"streak|honba|连庄数?",
    "name": r"(?:player|member|user|nick) ?(?:name|nickname|id)?|name|who"
    r"|(?:玩家|选手|会员|队员|牌友)(?:姓名|名称|名)?|姓名|名字|昵称|人员"
    r"|名前|選手|プレイヤー名?",
    "place": r"(?:final )?(?:place|placing|placement|rank|ranking|position|pos)|名次|排名|顺位|順位|位次|着順",
    "total": r"(?:grand |row |running |zero )?(?:totals?|sum|check|checksum|cumulative|running|balance|diff)"
    r"(?: (?:check|score|points))?"
    r"|.{0,4}(?:合计|合計|总计|總計|小计|累计|累計).{0,3}"
    r"|总分|总和|总积分|总得分|求和|校验和?|核对|验算|检查|平衡|差额|误差",
    "points": r"(?:(?:final|net|raw|end|game|adjusted) )?(?:scores?|points?|pts?|net|results?|chips|stack)"
    r"|end|final|delta"
    r"|change|profit|gain|winnings|amount|uma|p/l|\+/|win/loss"
    r"|(?:最终|本局|本场|当日|净)?(?:得分|分数|分數|积分|積分|点数|點數|得点|成绩|战绩|输赢|盈亏)"
    r"|分|净胜分?|净分|胜负|筹码|金额|结果|素点|收支",
    "won": r"[赢贏胜勝盈][了分钱錢的得利]?|收入?|进账?|带出|(?:amount |points )?won|wins?|winning|plus|cash ?out",
    "lost": r"[输輸负負亏虧][了分钱錢的掉损損]?|支出?|付出?|出账?|[买带]入|(?:.* )?los(?:t|s|ses|e)|minus|buy ?in",
    "fee": r"(?:table )?fees?|pot|rake|jackpot|.*[台桌茶房水餐地车电]费|茶水|抽[水头]"
    r"|[头饭茶台烟酒]钱|夜宵|宵夜|[晚午][饭餐]|外卖|水果|公积金|基金|公款|奖池",
    "unused": r"location|venue|host|room|season|weekday|duration|minutes|seat"
    r"|(?:.* )?(?:wind|team)|discarder|type"
    r"|stakes?|rate|multiplier|players|hands|games|rounds|count"
    r"|high(?:est)?|low(?:est)?"
    r"|(?:number|no) of .*|average|avg|recorder"
    r"|地点|场地|房间号?|赛季|星期|周|时长|座位|方位|风位|圈风|.*队伍?"
    r"|[点放]炮(?:者|人)?|自摸"
    r"|包[厢间]|总[赢输]|最[高低]分?"
    r"|底分|倍[数率]|番[数型]|牌型|.*人数|总局数|平均分?|记[录分][人员]|胜率",
}
_UNIT = re.compile(r" ?[(\[].*[)\]]$")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SEATS = (
    r"east|e|[东東][家风位]?|first|1st|第?一[位名]?|冠军|1",
    r"south|s|南[家风位]?|second|2nd|第?二[位名]?|亚军|2",
    r"west|w|西[家风位]?|third|3rd|第?三[位名]?|季军|3",
    r"north|n|北[家风位]?|fourth|4th|last|第?四[位名]?|殿军|4",
    *"5678",
)
_SEAT = re.compile("|".join(rf"(?<![a-z\d])({words})(?![a-z\d])" for words in _SEATS))
_BESIDE_A_SEAT = re.compile(r"(?:player|name|seat|place|p|玩家|选手|姓名|名字|座位|第|位|名|号|家| )*")
_LETTERED_SEAT = re.compile(r"(?:player|name|玩家|选手) ?[a-h]")
# What a cell, a label or a title may say. `printed` marks a date that is not the day of play.
_SAYINGS = {
    "numbered": r"^[a-z#]* ?\d[\d ./-]*\D?$|^[第周]?[\d一二三四五六七八九十]+ ?[场局圈轮盘把将桌回周]?[战戦目]?$",
    "totals": r"\b(?:(?:sub)?totals?|sum|net|overall)\b|[合总總小][计計]|[总總]分|总和|汇总|总积分|总成绩"
    r"|总输赢|共计|净胜|结算|^(?:总|结果|最终|盈亏|输赢|final|results?):?$",
    "evening": r"[当本今全][日天晚]|日计|累[计計]|\b(?:day|evening|night|cumulative)\b",
    "statistics": r"\b(?:average|avg|mean|median|max|min|best|worst|rank|ranking|count|wins|games|cumulative|std)\b"
    r"|平均|场均|最高|最低|最大|最小|排名|名次|[场局次]数|胜率|胜场|的场次|累计|累計",
    "start": r"\b(?:start|starting|initial|opening|buy.?in|(?:brought|carried) forward)\b|起始|初始|开始|起点"
    r"|期初|结转|本金|^(?:上[月期年页]|去年|往期|此前|之前)(?:[余结]额|结[余存])?$"
    r"|^承[前上]|^(?:previous|last (?:month|year))$",
    "wind": r"^(?:[eswn]|east|south|west|north|[东東南西北]家?)$",
    "several": r"^(?:自摸|[三各大]家|其[他余]\w*|所有人)$|、",
    "exhausted": r"^(?:流局?|[黄荒](?:庄|牌|了)?|臭庄|和局|draw|drawn|exhausted|wash|no winner)$",
    "summary": r"total|summary|standing|leaderboard|ranking|stat|cumulative|汇总|总[分表榜]|[总合累统]计"
    r"|排[名行]|积分榜",
    "sample": r"example|sample|template|\bdemo\b|示例|样例|样[本表]|范例|範例|例子|模板",
    "running": r"running|cumulative|累[计計积積加]|走势",
    "printed": r"export|print|generat|updat|creat|as of|since|导出|打印|制表|更新|截[至止]|统计",
}
_LINE_ROLES: dict[str, LineRole] = {"start": "start", "statistics": "unused", "totals": "totals"}


@lru_cache(maxsize=1 << 12)
def topic_of(heading: str) -> Topic | None:
    words = _words(heading)
    words = _UNIT.sub("", words) or words.strip("()[]")
    return next((topic for topic, pattern in _TOPICS.items() if re.fullmatch(pattern, words)), None)


def side_of(heading: str) -> int:
    """1 for a column of winners or wins, -1 for one of losers or losses, and otherwise 0."""
    return {"winner": 1, "won": 1, "loser": -1, "lost": -1}.get(topic_of(heading) or "", 0)


def seat_in(heading: str) -> int | None:
    """The seat or finishing place that a heading mentions, from 0: `East end`, `Net-E`, `玩家1`."""
    found = _SEAT.search(_words(heading))
    return found.lastindex - 1 if found and found.lastindex else None


def is_seat(heading: str) -> bool:
    """Whether the heading says no more than a seat: `East`, `Player 1`, `第一名`."""
    words = _words(heading)
    rest, count = _SEAT.subn("", words)
    return bool(count and _BESIDE_A_SEAT.fullmatch(rest)) or bool(_LETTERED_SEAT.fullmatch(words))


@lru_cache(maxsize=1 << 12)
def says(cell: str, *sayings: str) -> bool:
    return any(re.search(_SAYINGS[each], _label(cell)) for each in sayings)


def line_role(label: str, *, is_prose: bool) -> LineRole:
    """A title or a remark `is_prose`. It may only mention a start or a place, or be 决赛 in English."""
    label = _label(label).rstrip(":")
    is_alone = says(label, "totals") or any(re.fullmatch(_SAYINGS[saying], label) for saying in _LINE_ROLES)
    if is_prose and (label == "final" or not is_alone):
        return "game"
    return next((role for saying, role in _LINE_ROLES.items() if says(label, saying)), "game")


def _words(heading: str) -> str:
    return _label(re.sub(r"[-_.:]|(?<=[a-z])(?=\d)", " ", fold(_CAMEL_CASE.sub(" ", heading))))


def _label(cell: str) -> str:
    """Chinese words are spaced out for looks, as in 合 计."""
    return re.sub(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])", "", fold(cell))
