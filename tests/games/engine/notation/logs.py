"""One hand in which East wins 18 points, typed in both languages."""

from games import engine

CHINESE = """玩家: 甲 乙 丙 丁
时间: 2026-03-14 19:30
规则: max_pungs=2

第1局
翻牌: 3条
东家: 12346789万 4条 234筒 东北
东家 打 北          # 另外三家的牌没有看到
南家 打 9条
北家 碰 打 西
东家 摸 发 补 摸 东 胡   @12:40
报分: 18
"""
ENGLISH = """players: A, B, C, D
hand 1
indicator: 3s
East: 12346789m 4s 234p EN
East discard N
South discard 9s
North pung discard W
East draw F bonus draw E win
claim: 18
"""
UNSEEN_HAND = "players: A, B, C, D\nindicator: 3s\n"


def read(text, *limits):
    return engine.read_record(text.encode(), *limits)


def played(text):
    """The first hand's moves, as in "0 discard N, 1 draw ?"."""
    moves = read(text).hands[0].moves
    return ", ".join(f"{move.seat} {move.type} {move.tile or ''}".strip() for move in moves)
