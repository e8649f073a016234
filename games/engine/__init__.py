"""The rules of Zongyang and Hongzhong mahjong as a plain library: no Django, I/O, clock or global randomness.

The names below are the public interface.
"""

from games.engine.canonical import canonical_json, digest, load_record, with_rules, without_metadata
from games.engine.catalogue import (
    Layout,
    OptionDescription,
    RulesDescription,
    VariantDescription,
    describe_rules,
    layout_of,
)
from games.engine.corrections import keep_later_deals
from games.engine.encoding import dump, dump_verdict, load, load_verdict, schema_hook, to_builtins, to_json
from games.engine.entry_checks import cautions, points_if_whole_take, unpaid_kongs, with_kongs_paid
from games.engine.explaining import (
    Explanation,
    HandExplanation,
    RecordExplanation,
    RequestExplanation,
    explain,
    explain_hand,
    explain_record,
    explain_request,
)
from games.engine.fingerprints import deal_fingerprints
from games.engine.frames import Frame
from games.engine.judge import paid_deltas, score, verify
from games.engine.messages import LANGUAGES, Message, excerpt, seat_initial, seat_name, tile_name
from games.engine.notation.lines import is_text
from games.engine.notation.reading import (
    Log,
    read_explain_request,
    read_hand,
    read_hand_text,
    read_log,
    read_record,
    read_text,
)
from games.engine.notation.splitting import looks_like_log, split_games
from games.engine.notation.writing import write_hand_text, write_text
from games.engine.onlooker import is_in_progress, onlooker_frame, onlooker_log
from games.engine.positions import Position, position
from games.engine.reader import (
    read_as,
    read_hints_request,
    read_position_request,
    read_rules,
    read_score_request,
)
from games.engine.reader.faults import ReadFault, Unreadable
from games.engine.reader.times import iso_time
from games.engine.record import (
    EVIDENCE,
    Claim,
    Delta,
    Evidence,
    ExplainRequest,
    Hand,
    HintsRequest,
    KongPayment,
    Limits,
    Meld,
    Move,
    PositionRequest,
    Record,
    ScoreRequest,
    Showdown,
)
from games.engine.repairs import Repair
from games.engine.replay import HandReplayer, MissedWin, Replay
from games.engine.rescoring import rescore
from games.engine.rules import (
    DEFAULT_VARIANT,
    ITEM_IDS,
    VARIANTS,
    ItemId,
    Rules,
    StatedRules,
    resolve_rules,
    write_out,
)
from games.engine.scoring.holding import HAND_SIZE
from games.engine.spelling import UnknownTileError, parse_tiles
from games.engine.tiles import NAMES as TILE_NAMES
from games.engine.tiles import SUITS, UNSEEN, names_of, short_notation
from games.engine.turns import due_move, is_opening, tiles_held
from games.engine.variants.base import ITEM_NAMES
from games.engine.variants.hongzhong.rules import HongzhongRules
from games.engine.variants.zongyang.rules import ZongyangRules
from games.engine.verdict import (
    STATUSES,
    VERSION,
    Fault,
    Group,
    HandVerdict,
    Item,
    Mismatch,
    Note,
    Reading,
    Refusal,
    Score,
    Status,
    Verdict,
    is_false_win,
    same_outcome,
)
from games.engine.waits import Hints, hints

__all__ = [
    "DEFAULT_VARIANT",
    "EVIDENCE",
    "HAND_SIZE",
    "ITEM_IDS",
    "ITEM_NAMES",
    "LANGUAGES",
    "STATUSES",
    "SUITS",
    "TILE_NAMES",
    "UNSEEN",
    "VARIANTS",
    "VERSION",
    "Claim",
    "Delta",
    "Evidence",
    "ExplainRequest",
    "Explanation",
    "Fault",
    "Frame",
    "Group",
    "Hand",
    "HandExplanation",
    "HandReplayer",
    "HandVerdict",
    "Hints",
    "HintsRequest",
    "HongzhongRules",
    "Item",
    "ItemId",
    "KongPayment",
    "Layout",
    "Limits",
    "Log",
    "Meld",
    "Message",
    "Mismatch",
    "MissedWin",
    "Move",
    "Note",
    "OptionDescription",
    "Position",
    "PositionRequest",
    "ReadFault",
    "Reading",
    "Record",
    "RecordExplanation",
    "Refusal",
    "Repair",
    "Replay",
    "RequestExplanation",
    "Rules",
    "RulesDescription",
    "Score",
    "ScoreRequest",
    "Showdown",
    "StatedRules",
    "Status",
    "UnknownTileError",
    "Unreadable",
    "VariantDescription",
    "Verdict",
    "ZongyangRules",
    "canonical_json",
    "cautions",
    "deal_fingerprints",
    "describe_rules",
    "digest",
    "due_move",
    "dump",
    "dump_verdict",
    "excerpt",
    "explain",
    "explain_hand",
    "explain_record",
    "explain_request",
    "hints",
    "is_false_win",
    "is_in_progress",
    "is_opening",
    "is_text",
    "iso_time",
    "keep_later_deals",
    "layout_of",
    "load",
    "load_record",
    "load_verdict",
    "looks_like_log",
    "names_of",
    "onlooker_frame",
    "onlooker_log",
    "paid_deltas",
    "parse_tiles",
    "points_if_whole_take",
    "position",
    "read_as",
    "read_explain_request",
    "read_hand",
    "read_hand_text",
    "read_hints_request",
    "read_log",
    "read_position_request",
    "read_record",
    "read_rules",
    "read_score_request",
    "read_text",
    "rescore",
    "resolve_rules",
    "same_outcome",
    "schema_hook",
    "score",
    "seat_initial",
    "seat_name",
    "short_notation",
    "split_games",
    "tile_name",
    "tiles_held",
    "to_builtins",
    "to_json",
    "unpaid_kongs",
    "verify",
    "with_kongs_paid",
    "with_rules",
    "without_metadata",
    "write_hand_text",
    "write_out",
    "write_text",
]
