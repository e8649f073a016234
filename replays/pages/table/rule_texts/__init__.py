"""The rules in a player's words."""

from replays.pages.table.rule_texts.hongzhong import HONGZHONG
from replays.pages.table.rule_texts.items import ITEM_READINGS
from replays.pages.table.rule_texts.play import PLAY
from replays.pages.table.rule_texts.setup import TILES, WALL
from replays.pages.table.rule_texts.winning import PAYING, WINNING

__all__ = ["CHAPTERS", "ITEM_READINGS"]

CHAPTERS = {chapter.anchor: chapter for chapter in (TILES, WALL, PLAY, WINNING, PAYING, HONGZHONG)}
