"""The same two games, written down in many ways."""

import pytest

from replays.imports.sheets.mapping import LineMapping
from tests.replays.imports.sheets.books import net, notes, read, records

NET = {"甲": 22, "乙": 14, "丙": -22, "丁": -14}
ONE, TWO = "30,-10,-14,-6", "-8,24,-8,-8"
HEAD, GAMES = "日期,甲,乙,丙,丁", f"2026/3/1,{ONE} | 2026/3/8,{TWO}"
SEATED = "2026/3/1,甲,30,乙,-10,丙,-14,丁,-6 | 2026/3/8,乙,24,甲,-8,丁,-8,丙,-8"
GROUPED = f"2026/3/1,甲,乙,丙,丁,{ONE} | 2026/3/8,甲,乙,丙,丁,{TWO}"
PLACED = "2026/3/1,1,30,3,-10,4,-14,2,-6 | 2026/3/8,2,-8,1,24,2,-8,2,-8"
PLAYS = [("2026/3/1", *pair) for pair in zip(NET, ONE.split(","), strict=True)]
PLAYS += [("2026/3/8", *pair) for pair in zip(NET, TWO.split(","), strict=True)]


def long(header, row, plays=PLAYS):
    rows = [
        row.format(day=day, name=name, points=points, n=n + 1, game=day[-1])
        for n, (day, name, points) in enumerate(plays)
    ]
    return " | ".join([header, *rows])


SHEETS = {
    "titles": f"江边棋牌社 | 记录人,老王 | 年份,2026 | ,,,, | {HEAD} | {GAMES} | 制表：老王",
    "sep line": f"sep=; | {HEAD} | {GAMES}".replace(",", ";"),
    "tabs": f"{HEAD} | {GAMES}".replace(",", "\t"),
    "spaces": f"{HEAD} | {GAMES}".replace(",", "  "),
    "typed commas": f"日期，甲，乙，丙，丁 | 2026/3/1，30,-10，-14，-6 | 2026/3/8，{TWO}",
    "markdown": f"|{HEAD}| | |---|---|---|---|---| | |2026/3/1,{ONE}| | |2026/3/8,{TWO}|".replace(",", "|"),
    "margins": ",, | ,,日期,,甲 , 乙,,丙,丁, | ,,2026/3/1,,30,-10,,-14,-6 | ,,2026/3/8,,-8,24,,-8,-8",
    "signs": f"{HEAD} | 2026/3/1,＋３０,(10),14-,−6 | 2026/3/8,输8,24分,-8.0,'-8",
    "exponents": f"{HEAD} | 2026/3/1,3.0E+01,-1e1,-14,-6 | 2026/3/8,{TWO}",
    "totals with an odd label": f"序号,{HEAD} | 1,2026/3/1,{ONE} | 2,2026/3/8,{TWO} | 本月,,22,14,-22,-14",
    "absent players": f"{HEAD},戊,己 | 2026/3/1,{ONE},请假, | 2026/3/8,{TWO},—,/",
    "newest first": f"{HEAD} | 2026/3/8,{TWO} | 2026/3/1,{ONE}",
    "no date heading": f",甲,乙,丙,丁 | {GAMES}",
    "sums and fees": f"序号,{HEAD},合计,台费,地点 | 1,2026/3/1,{ONE},0,20,茶馆 | 2,2026/3/8,{TWO},0,20,老王家",
    "an unknown number": f"{HEAD},包厢 | 2026/3/1,{ONE},201 | 2026/3/8,{TWO},305",
    "unheaded numbers": f",{HEAD} | 0,2026/3/1,{ONE} | 1,2026/3/8,{TWO}",
    "unused lines": f"序号,{HEAD},校验 | 1,2026/3/1,{ONE},0 | 2,2026/3/8,{TWO},0 | 3,,,,,,0 | 4,,0,0,0,0,0",
    "statistics": f"{HEAD} | {GAMES} | 合 计,22,14,-22,-14 | 平均,11,7.5,-11,-7 | 排名,1,2,4,3",
    "bare totals": f"{HEAD} | {GAMES} | ,22,14,-22,-14",
    "totals on top": f"{HEAD} | Total,22,14,-22,-14 | {GAMES}",
    "subtotals": f"{HEAD} | 2026/3/1,{ONE} | 3月小计,{ONE} | 2026/3/8,{TWO} | 小计,{TWO} | 总计,22,14,-22,-14",
    "a remark about totals": f"日期,备注,甲,乙,丙,丁 | 2026/3/1,合计有误,{ONE} | 2026/3/8,,{TWO}",
    "repeated header": f"{HEAD} | 2026/3/1,{ONE} | {HEAD} | 2026/3/8,{TWO}",
    "two tables": f"一组 | {HEAD} | 2026/3/1,{ONE} | ,, | 二组 | 日期,乙,甲,丙,丁 | 2026/3/8,24,-8,-8,-8",
    "a summary below": f"{HEAD} | {GAMES} | ,, | 名次,姓名,总分 | 1,甲,22 | 2,乙,14 | 3,丁,-14 | 4,丙,-22",
    "a summary beside": f"{HEAD},,姓名,总分"
    f" | 2026/3/1,{ONE},,甲,22 | 2026/3/8,{TWO},,乙,14 | ,,,,,,丙,-22 | ,,,,,,丁,-14",
    "dates as subheadings": f"局,甲,乙,丙,丁 | 2026年3月1日 | 1,{ONE} | 2026年3月8日 | 1,{TWO}",
    "the year in the title": f"2026年战绩 | {HEAD} | 3月1日,{ONE} | 3月8日,{TWO}",
    "split dates": f"年,月,日,甲,乙,丙,丁 | 2026,3,1,{ONE} | 2026,3,8,{TWO}",
    "a group heading": f"日期,得分,,, | ,甲,乙,丙,丁 | {GAMES}",
    "a row of units": f"{HEAD} | ,分,分,分,分 | {GAMES}",
    "seats under names": f"{HEAD} | ,东,南,西,北 | {GAMES}",
    "units in headings": f"日期,甲(分),乙(分),丙(分),丁(分) | {GAMES}",
    "scores in headings": f"日期,甲得分,乙得分,丙得分,丁得分 | {GAMES}",
    "merged names": f"日期,甲,,乙,,丙,,丁, | ,名次,得分,名次,得分,名次,得分,名次,得分 | {PLACED}",
    "places beside": f"Date,甲 rank,甲,乙 rank,乙,丙 rank,丙,丁 rank,丁 | {PLACED}",
    "cumulative beside": f"{HEAD},甲累计,乙累计,丙累计,丁累计 | 2026/3/1,{ONE},{ONE} | 2026/3/8,{TWO},22,14,-22,-14",
    "cumulative group": "日期,本场,,,,累计,,,"
    f" | ,甲,乙,丙,丁,甲,乙,丙,丁 | 2026/3/1,{ONE},{ONE} | 2026/3/8,{TWO},22,14,-22,-14",
    "a last player's formula": f"{HEAD} | {GAMES} | ,,,,0 | 2026/3/15,,,,0",
    "look-ups for absent players": f"{HEAD},戊 | 2026/3/1,{ONE},#N/A | 2026/3/8,{TWO},#N/A",
    "sums of wins and losses": f"{HEAD},总赢,总输 | 2026/3/1,{ONE},30,-30 | 2026/3/8,{TWO},24,-24",
    "bare totals and places": f"{HEAD} | {GAMES} | ,22,14,-22,-14 | ,1,2,4,3",
    "money under the totals": f"{HEAD} | {GAMES} | 合计,22,14,-22,-14 | 金额,11,7,-11,-7 | 每场,5.5,3.5,-5.5,-3.5",
    "totals with a date": f"{HEAD} | {GAMES} | 截至2026/3/8,22,14,-22,-14",
    "totals after each game": f"{HEAD} | 2026/3/1,{ONE} | ,{ONE} | 2026/3/8,{TWO} | ,22,14,-22,-14",
    "each evening's totals": f"场,{HEAD} | 1,2026/3/1,{ONE} | 当日,2026/3/1,{ONE} | 1,2026/3/8,{TWO}",
    "a subtotal in the remarks": f"{HEAD},备注 | 2026/3/1,{ONE} | 2026/3/1,{ONE},小计 | 2026/3/8,{TWO}",
    "a final round": f"Round,{HEAD} | 1,2026/3/1,{ONE} | Final,2026/3/8,{TWO}",
    "side by side": f"{HEAD},,日期,乙,甲,丙,丁 | 2026/3/1,{ONE},,2026/3/8,24,-8,-8,-8",
    "dates in the corner": f"2026/3/1,甲,乙,丙,丁 | ,{ONE} | 2026/3/8,乙,甲,丙,丁 | ,24,-8,-8,-8",
    "names over figures": f"日期,东,南,西,北 | 2026/3/1,甲,乙,丙,丁 | ,{ONE} | 2026/3/8,乙,甲,丙,丁 | ,24,-8,-8,-8",
    "the month in the title": f"2026年3月 | {HEAD} | 1,{ONE} | 8日,{TWO}",
    "the year only once": f"{HEAD} | 2026.3.1,{ONE} | 3月8日,{TWO}",
    "words after dates": f"{HEAD} | 2026、3、1,{ONE} | 2026/3/8 第2场,{TWO}",
    "spare seats": f"#,Date,E,S,W,N,E,S,W,N | 1,2026/3/1,甲,乙,丙,丁,{ONE} | 2,2026/3/8,甲,乙,丙,丁,{TWO}"
    " | 3,,,,,,-100,-100,-100,-100",
    "seats with a summary beside": "日期,东,分,南,分,西,分,北,分,,姓名,总分 | "
    + SEATED.replace(" | ", ",,甲,22 | ")
    + ",,乙,14",
    "long with a summary below": long("日期,姓名,得分", "{day},{name},{points}")
    + " | 合计,甲,22 | ,乙,14 | ,丙,-22 | ,丁,-14",
    "players in rows": "2026年战绩 | 序号,姓名,3月1日,3月8日,合计 | 1,甲,30,-8,22 | 2,乙,-10,24,14 | 3,丙,-14,-8,-22"
    " | 4,丁,-6,-8,-14 | ,合计,0,0,0",
    "quoted, with compact dates": '"'
    + f"{HEAD} | 20260301-2,{ONE} | 20260308.0,{TWO}".replace(",", '","').replace(" | ", '" | "')
    + '"',
    "triangles": f"{HEAD} | 2026/3/1,30,▲10,▲14,△6 | 2026/3/8,{TWO}",
    "won and lost": "日期,甲,,乙,,丙,,丁, | ,赢,输,赢,输,赢,输,赢,输 | 2026/3/1,30,,,10,,14,,6 | 2026/3/8,,8,24,,,8,,8",
    "a chat": "老王 2026/03/01 | 今晚：甲+30，乙-10，丙-14，丁-6 | 下次7点开始"
    " | 老王 2026/03/08 | 甲－8乙＋24丙－8丁－8",
    "a chat with a line each": "2026.3.1 | 甲 赢30 | 乙 输10 | 丙 输14 | 丁 输6"
    " | 3月8日 | 1. 甲：-8 | 2. 乙：+24 | 3. 丙：-8 | 4. 丁：-8",
    "a chat by sides": "2026/3/1 赢：甲30 输：乙10 丙14 丁6 | 2026/3/8 | 赢家： | 乙 24 | 输家：甲8，丙8 | 丁8",
    "a chat with marks": "2026/3/1 | 战绩甲(+30)😀乙=-10 丙-輸14 丁負6 | 「老王：甲+30 乙-10 丙-14 丁-6」"
    " | 老王 2026/3/8 22:10 | 甲 -8 乙 +24 丙 -8 丁 -8",
    "a chat in English": "2026/3/1 | 甲 won 30, 乙 lost 10, 丙 lost 14, 丁 lost 6"
    " | 2026/3/8 | 甲 lost 8, 乙 won 24, 丙 lost 8, 丁 lost 8",
    "a chat with figures first": "2026/3/1 | +30 甲 | -10 乙 | -14 丙 | -6 丁"
    " | 2026/3/8 | -8 甲 | +24 乙 | -8 丙 | -8 丁",
    "month and day with no heading": f"2026年 | ,甲,乙,丙,丁 | 3.1,{ONE} | 3.8,{TWO}",
    "only losses headed as such": "Date,Name,Winnings,Losses | 2026/3/1,甲,30, | ,乙,,10 | ,丙,,14 | ,丁,,6"
    " | 2026/3/8,乙,24, | ,甲,,8 | ,丙,,8 | ,丁,,8",
    "bought and cashed": "日期,成员,买入,结算 | 2026/3/1,甲,50,80 | ,乙,10,0 | ,丙,20,6 | ,丁,50,44"
    " | 2026/3/8,乙,10,34 | ,甲,10,2 | ,丙,50,42 | ,丁,20,12",
    "a bill with a minus sign": f"{HEAD},烧烤 | {GAMES},-80",
    "dates over spare games": ",2026/3/1,,2026/3/8, | 姓名,1,2,1,2 | 甲,30,,-8 | 乙,-10,,24 | 丙,-14,,-8 | 丁,-6,,-8",
    "a nickname and an id": long("player_nickname,player_id,date,net", "{name},x{name},{day},{points}"),
    "results under sides": "日期,赢,输 | 2026/3/1,甲30,乙10 丙14 丁6 | 2026/3/8,乙24,甲8 丙8 丁8",
    "winners beside losers": "日期,赢家,赢了,输家,输了 | 2026/3/1,甲,30,乙,10 | ,,,丙,14 | ,,,丁,6"
    " | 2026/3/8,乙,24,甲,8 | ,,,丙,8 | ,,,丁,8",
    "a winner and three losers": "日期,赢家,赢了,输家1,输了,输家2,输了,输家3,输了 | " + SEATED.replace("-", ""),
    "a repeated header with sides": "日期,姓名,赢,输 | 2026/3/1,甲,30, | ,乙,,10 | ,丙,,14 | ,丁,,6"
    " | 日期,姓名,赢,输 | 2026/3/8,乙,24, | ,甲,,8 | ,丙,,8 | ,丁,,8",
    "winds": f"日期,东家,得分,南家,得分,西家,得分,北家,得分 | {SEATED}",
    "numbered": f"date,player1,score1,player2,score2,player3,score3,player4,score4 | {SEATED}",
    "camel case": "Date,EastPlayer,EastScore,SouthPlayer,SouthScore,WestPlayer,WestScore,NorthPlayer,NorthScore"
    f" | {SEATED}",
    "p1": f"Date,P1,P1 pts,P2,P2 pts,P3,P3 pts,P4,P4 pts | {SEATED}",
    "finishing order": "Date,1st Place,1st Place Score,2nd Place,2nd Place Score,3rd Place,"
    "3rd Place Score,4th Place,4th Place Score"
    f" | {SEATED}",
    "winner first": f"Date,Winner,Score,Second,Score,Third,Score,Fourth,Score | {SEATED}",
    "name and score": f"Date,Name,Score,Name,Score,Name,Score,Name,Score | {SEATED}",
    "merged winds": f"日期,东,,南,,西,,北, | ,姓名,分数,姓名,分数,姓名,分数,姓名,分数 | {SEATED}",
    "bare winds": f"日期,东,,南,,西,,北, | {SEATED}",
    "odd headings": f"Date,a,b,c,d,f,g,h,i | {SEATED}",
    "no header": SEATED,
    "grouped": f"日期,玩家1,玩家2,玩家3,玩家4,分数1,分数2,分数3,分数4 | {GROUPED}",
    "grouped winds": f"日期,东,南,西,北,东分,南分,西分,北分 | {GROUPED}",
    "the same winds twice": f"Date,E,S,W,N,E,S,W,N | {GROUPED}",
    "grouped under two rows": f"日期,选手,,,,得分,,, | ,东,南,西,北,东,南,西,北 | {GROUPED}",
    "figures first": "Date,Score 1,Score 2,Score 3,Score 4,Player 1,Player 2,Player 3,Player 4"
    f" | 2026/3/1,{ONE},甲,乙,丙,丁 | 2026/3/8,{TWO},甲,乙,丙,丁",
    "another order": "Date,E,S,W,N,Net N,Net W,Net S,Net E"
    " | 2026/3/1,甲,乙,丙,丁,-6,-14,-10,30 | 2026/3/8,甲,乙,丙,丁,-8,-8,24,-8",
    "seats with totals": f"日期,东家,得分,南家,得分,西家,得分,北家,得分 | {SEATED} | 合计,,54,,-18,,-22,,-14",
    "long": long("game_id,date,player,seat,score,rank", "{game},{day},{name},E,{points},1"),
    "long with no game": long("日期,姓名,输赢", "{day},{name},{points}"),
    "long with row numbers": long("序号,日期,选手,积分", "{n},{day},{name},{points}"),
    "long by player": long("日期,桌号,姓名,得分", "{day},1,{name},{points}", sorted(PLAYS, key=lambda play: play[1])),
    "long with odd headings": long("哪天,谁,多少", "{day},{name},{points}"),
    "long with totals": long("日期,姓名,得分", "{day},{name},{points}") + " | 合计,,0",
    "long and merged": "场次,日期,姓名,得分"
    " | 1,2026/3/1,甲,30 | ,,乙,-10 | ,,丙,-14 | ,,丁,-6 | 2,2026/3/8,甲,-8 | ,,乙,24 | ,,丙,-8 | ,,丁,-8",
}


@pytest.mark.parametrize("name", SHEETS)
def test_each_way_gives_the_same_games_with_no_question(name):
    book = read(SHEETS[name])
    assert book.questions == []
    assert (net(book), [record["played_at"] for record in records(book)]) == (NET, ["2026-03-01", "2026-03-08"])
    assert {code for _row, code in notes(book)} <= {"totals_agree", "totals_unchecked", "not_a_game"}


@pytest.mark.parametrize(
    "names",
    [
        "Ann Li,Bo Li,Cy Li,Di Li",
        "小王,小李,老王,老李",
        "Player A,Player B,Player C,Player D",
        "Ann Li,Ann Wu,Bo Li,Bo Wu",
        "Max,May,Fan,Han",
        "A,B,C,D",
        "赵,周,王队,李",
        "Uma,Bo,Cy,Di",
        "Ann,Sum,Low,Di",
        "东,南,西,北",
        "王一,王二,王三,王四",
    ],
)
def test_names_that_look_like_something_else(names):
    expected = dict(zip(names.split(","), NET.values(), strict=True))
    assert net(read(f"Date,{names} | {GAMES}")) == expected
    plays = [(day, dict(zip(NET, expected, strict=True))[name], points) for day, name, points in PLAYS]
    assert net(read(long("Date,Name,Score", "{day},{name},{points}", plays))) == expected


def test_a_long_sheet_splits_an_evening_where_its_games_balance():
    plays = [
        ("2026/3/1", name, points) for name, points in zip("甲乙丙丁戊甲乙丙", f"{ONE},{TWO}".split(","), strict=True)
    ]
    book = read(long("日期,姓名,得分", "{day},{name},{points}", plays))
    assert [record["players"] for record in records(book)] == [list("甲乙丙丁"), list("戊甲乙丙")]


def test_an_evening_has_two_to_32_players():
    head = ",".join(chr(0x5F20 + place) + chr(0x660E + place) for place in range(33))
    rows = [f"2026/3/1,{'1,' * (count - 1)}{1 - count}" for count in (2, 32, 33)]
    book = read(" | ".join([f"日期,{head}", *rows, "2026/3/4,-5"]))
    assert [len(record["players"]) for record in records(book)] == [2, 32]
    assert notes(book) == [(4, "player_count"), (5, "player_count")]


def test_a_bad_row_stops_only_itself():
    book = read(
        f"{HEAD} | 2026/3/1,{ONE} | 2026/3/2,3O,-10,-14,-6 | 2026/2/30,{ONE} | 2026/3/3,a,b,c,d | 2026/3/8,{TWO}"
    )
    assert (net(book), notes(book)) == (NET, [(3, "not_a_number"), (4, "no_date"), (5, "not_a_number")])
    assert "B3 has “3O”" in next(entry for entry in book.entries if entry.line == 3).notes[0].text


def test_a_bad_row_of_a_long_sheet_keeps_its_whole_game_out():
    book = read(long("日期,姓名,得分", "{day},{name},{points}").replace(",24", ",二四"))
    assert (len(records(book)), notes(book)) == (1, [(6, "not_a_number")])


def test_a_game_that_happens_to_equal_the_sum_above_it_is_a_game():
    assert len(records(read(f"{HEAD} | 2026/3/1,3,-1,-1,-1 | ,3,-1,-1,-1 | ,6,-2,-2,-2"))) == 3


def test_wrong_totals_are_reported_by_player():
    book = read(f"{HEAD} | {GAMES} | 合计,22,15,-22,-14")
    assert (net(book), notes(book)) == (NET, [(4, "totals_differ")])
    assert "乙 has 15 here and 14 by the rows" in book.entries[-1].notes[0].text


@pytest.mark.parametrize("totals", ["22,14,-22,-14", "25,13,-23,-16"], ids=["out of date", "mistyped"])
def test_bare_totals_that_are_wrong_are_still_no_game(totals):
    book = read(f"{HEAD} | {GAMES} | 2026/3/15,3,-1,-1,-1 | ,{totals}")
    assert (len(records(book)), notes(book)) == (3, [(5, "totals_differ")])


def test_bare_totals_are_found_with_no_dates_at_all():
    assert net(read(f"甲,乙,丙,丁 | {ONE} | {TWO} | 22,14,-22,-14", default_date="2026-03-01")) == NET


def test_a_title_is_no_label():
    book = read(f"赛事,{HEAD} | 开始补赛,2026/3/1,{ONE} | 开始补赛,,{TWO}")
    assert (book.questions, net(book)) == ([], NET)


def test_figures_that_are_carried_over_are_flagged():
    book = read(f"{HEAD} | 上年结转,9,-4,-3,-2 | {GAMES}", start=0)
    assert (net(book), notes(book)) == (NET, [(2, "carried_figures")])


def test_games_may_run_along_the_top():
    book = read("2026年3月1日 | 姓名,第1场,第2场,总分 | 甲,30,-8,22 | 乙,-10,24,14 | 丙,-14,-8,-22 | 丁,-6,-8,-14")
    assert (net(book), len(records(book))) == (NET, 2)


def test_players_may_go_by_numbers():
    book = read("日期,选手1,得分1,选手2,得分2,选手3,得分3,选手4,得分4 | 2026/3/1,17,30,25,-10,31,-14,48,-6")
    assert net(book) == {"17": 30, "25": -10, "31": -14, "48": -6}


def test_players_who_send_in_their_own_figures_make_one_game():
    assert net(read(long("提交时间,姓名,得分", "{day} 22:0{n},{name},{points}"))) == NET


def test_stacks_leave_out_a_stray_column_and_the_zeros_of_absent_players():
    sheet = f"{HEAD},戊,门牌 | 2026/3/1,130,90,86,94,0,201 | 2026/3/8,92,124,92,0,92,305 | 2026/3/9,103,99,99,99,0,201"
    assert [question.suggestion for question in read(sheet).questions] == ["100"]
    assert net(read(sheet, start=100)) == {"甲": 25, "乙": 13, "丙": -23, "丁": -7, "戊": -8}


def test_what_each_player_bought_and_cashed_are_not_players():
    sheet = "date,player,in,out | 2026/3/1,A,100,130 | 2026/3/1,B,100,90 | 2026/3/1,C,100,86 | 2026/3/1,D,100,94"
    assert [question.suggestion for question in read(sheet).questions] == ["100"]
    assert net(read(sheet, start=100)) == {"A": 30, "B": -10, "C": -14, "D": -6}


@pytest.mark.parametrize("heading", ["", "#REF!"])
def test_a_player_with_no_name_is_not_left_out(heading):
    book = read(f"日期,甲,乙,{heading},丁 | {GAMES}")
    assert (book.entries, "D1" in book.questions[0].message) == ([], True)


def test_a_broken_formula_is_nobodys_name():
    book = read(f"日期,东,分,南,分,西,分,北,分 | {SEATED.replace('乙,24', '#REF!,24')}")
    assert (len(records(book)), notes(book)) == (1, [(3, "no_name")])


def test_remarks_are_kept_from_visitors_as_metadata():
    [record] = records(read(f"{HEAD},赛事,备注 | 2026/3/1,{ONE},春季赛,换人"))
    assert (record["title"], record["metadata"]) == ("春季赛", {"remarks": "换人"})


@pytest.mark.parametrize("line", ["应收应付,110,70,-110,-70", ",-11,-7,11,7"])
def test_the_sums_in_money_are_not_a_game(line):
    book = read(f"{HEAD} | {GAMES} | {line}", default_date="2026-03-01")
    assert (net(book), notes(book)) == (NET, [(4, "not_a_game")])


@pytest.mark.parametrize("label", ["上月", "上期余额", "承前页"])
def test_last_months_figures_are_not_a_game_on_the_default_date(label):
    assert net(read(f"{HEAD} | {label},9,-4,-3,-2 | {GAMES}", start=0, default_date="2026-03-01")) == NET


def test_a_surname_with_losses_is_a_player_even_if_their_only_game_is_a_point_out():
    assert net(read(f"{HEAD},周 | {GAMES} | 2026/3/9,10,-5,-3,,-1"))["周"] == -1


def test_wins_and_losses_may_be_headed_as_in_a_cash_book():
    sheet = "日期,姓名,收入,支出 | 2026/3/1,甲,30, | 2026/3/1,乙,,10 | 2026/3/1,丙,,20"
    assert net(read(sheet)) == {"甲": 30, "乙": -10, "丙": -20}


def test_stacks_beside_names_with_an_unknown_heading_are_not_players():
    plays = [(day, name, 200 + int(points)) for day, name, points in PLAYS]
    book = read(long("日期,成员,带来,带走", "{day},{name},200,{points}", plays))
    assert [question.suggestion for question in book.questions] == ["200"]


def test_the_headings_of_an_empty_export_are_no_game():
    book = read("Game,Played at,Player 1,Points 1,Player 2,Points 2,Fault")
    assert (book.questions, book.entries) == ([], [])


def test_a_bill_in_a_chat_is_not_a_player():
    assert net(read("2026/3/1 甲+30 乙-10 丙-14 丁-6 夜宵60 | 2026/3/8 甲-8 乙+24 丙-8 丁-8")) == NET


def test_one_figure_for_several_people_in_a_chat_is_refused():
    book = read("2026/3/1 甲+30 乙-10 丙-14 丁-6 | 2026/3/8 乙赢24 甲 丙 丁各输8")
    assert (len(records(book)), notes(book)) == (1, [(2, "not_a_number")])


@pytest.mark.parametrize("rows", ["甲,30 客,-30 客,6 乙,-6", "甲,30 乙,-10 客,-20 客,6 丙,-6"])
def test_a_name_twice_is_refused_although_the_game_balances_in_parts(rows):
    book = read(" | ".join(["日期,姓名,得分", *(f"2026/3/1,{row}" for row in rows.split())]))
    assert (records(book), "“客” is in this game twice" in book.entries[0].notes[0].text) == ([], True)


def test_two_people_may_play_several_games_on_a_day():
    assert len(records(read("日期,姓名,得分 | 2026/3/1,甲,3 | ,乙,-3 | ,乙,1 | ,甲,-1"))) == 2


def test_a_name_of_digits_may_be_formatted_as_a_number():
    assert net(read(f"日期,甲,乙,888.0,丁 | {GAMES}"))["888"] == -22


def test_a_number_after_the_date_tells_a_days_games_apart():
    plays = zip("11112222", "甲乙丙丁戊己庚辛", f"{ONE},{TWO}".split(","), strict=True)
    assert len(records(read(long("日期,姓名,得分", "20260301-{day},{name},{points}", list(plays))))) == 2


def test_what_a_loser_paid_a_winner_is_read_once_the_rows_are_explained():
    sheet = "日期,输家,赢家,输了 | 2026/3/1,乙,甲,10 | 2026/3/1,丙,甲,14 | 2026/3/8,三家,乙,6"
    assert [(each.option, each.required) for each in read(sheet).questions] == [("rows", True)]
    book = read(sheet, rows="games")
    assert (net(book), notes(book)) == ({"甲": 24, "乙": -10, "丙": -14}, [(4, "no_name")])


def test_a_marked_line_is_remembered_without_its_twin():
    sheet = f"{HEAD} | 2026/3/1,{ONE} | {GAMES}"
    mapping = read(sheet).mapping
    mapping.tables[0].lines = {3: LineMapping("unused")}
    assert net(read(f"{sheet} | 合计,22,14,-22,-14", remembered=read(sheet, mapping).mapping)) == NET


def test_names_and_stacks_between_spaces_are_no_chat():
    assert net(read("2026/3/1 甲 130 乙 90 丙 86 丁 94", start=100)) == {"甲": 30, "乙": -10, "丙": -14, "丁": -6}


def test_a_loss_beside_its_net_figure_is_not_a_game_for_two():
    sheet = "日期,成员,赢,输,净 | 2026/3/1,甲,30,,30 | 2026/3/1,乙,,10,-10 | 2026/3/1,丙,,14,-14 | 2026/3/1,丁,,6,-6"
    assert net(read(sheet)) == {"甲": 30, "乙": -10, "丙": -14, "丁": -6}


def test_elders_and_juniors_of_the_same_surnames_are_all_players():
    figures = {"老王": 9, "老李": -1, "老张": -2, "小王": -3, "小李": 4, "小张": -7}
    assert net(read(f"日期,{','.join(figures)} | 2026/3/1,{','.join(map(str, figures.values()))}")) == figures


@pytest.mark.parametrize("figures", ["9,#N/A,-3,-3", "#N/A,#N/A,#N/A,#N/A"])
def test_a_failed_look_up_that_a_game_needs_is_a_fault(figures):
    book = read(f"{HEAD} | {GAMES} | 2026/3/9,{figures}")
    assert (net(book), notes(book)) == (NET, [(4, "not_a_number")])


@pytest.mark.parametrize(
    ("encoding", "stated", "names"), [("big5", "big5", "陳大文,黃小明,劉姐,張生"), ("gbk", "", "风の子,さくら,老王,李")]
)
def test_gbk_is_detected_and_big5_is_stated(encoding, stated, names):
    assert list(net(read(f"日期,{names}\n2026/3/1,{ONE}".encode(encoding), encoding=stated))) == names.split(",")
