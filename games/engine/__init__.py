"""The rules of Zongyang and Hongzhong mahjong as a plain library: no Django, I/O, clock or global randomness.

The names below are the public interface.
"""

from games.engine.analysis.cautions import cautions, points_if_whole_take, unpaid_kongs, with_kongs_paid
from games.engine.analysis.explanations import (
    HandExplanation,
    RecordExplanation,
    RequestExplanation,
    explain,
    explain_hand,
    explain_record,
)
from games.engine.analysis.fingerprints import deal_fingerprints
from games.engine.analysis.frames import Frame, Position, is_in_progress, onlooker_frame, onlooker_log, position
from games.engine.analysis.hints import Hints, hints
from games.engine.analysis.replay import HandReplayer, MissedWin, Replay
from games.engine.analysis.rescoring import rescore
from games.engine.corrections import keep_later_deals
from games.engine.judge import paid_deltas, score, verify
from games.engine.notation.lines import is_text
from games.engine.notation.reading import (
    Log,
    read_explain_request,
    read_hand,
    read_hand_text,
    read_log,
    read_record,
)
from games.engine.notation.splitting import looks_like_log, split_games
from games.engine.notation.writing import write_hand_text, write_text
from games.engine.reader import (
    read_as,
    read_hints_request,
    read_position_request,
    read_rules,
    read_score_request,
)
from games.engine.reader.faults import ReadFault, Unreadable
from games.engine.reader.move_order import due_move, is_opening, tiles_held
from games.engine.reader.values import iso_time
from games.engine.record import (
    EVIDENCE,
    Claim,
    Delta,
    Evidence,
    ExplainRequest,
    Hand,
    HintsRequest,
    Limits,
    Move,
    PositionRequest,
    Record,
    ScoreRequest,
    canonical_json,
    digest,
    load_record,
    with_rules,
    without_metadata,
)
from games.engine.rules import (
    DEFAULT_VARIANT,
    ITEM_IDS,
    ITEM_NUMBERS,
    VARIANTS,
    ItemId,
    StatedRules,
    resolve_rules,
    write_out,
)
from games.engine.scoring.holding import HAND_SIZE
from games.engine.seating import Seating
from games.engine.texts import LANGUAGES, Message, excerpt, seat_initial, seat_name, tile_name
from games.engine.texts.encoding import dump, load, schema_hook, to_builtins, to_json
from games.engine.tiles import NAMES as TILE_NAMES
from games.engine.tiles import SUITS, UNSEEN, names_of, parse_tiles
from games.engine.variants.base import ITEM_NAMES
from games.engine.variants.catalogue import (
    OptionDescription,
    RulesDescription,
    VariantDescription,
    describe_rules,
    layout_of,
)
from games.engine.verdict import (
    STATUSES,
    VERSION,
    Fault,
    Group,
    HandVerdict,
    Mismatch,
    Note,
    Reading,
    Refusal,
    Score,
    Status,
    Verdict,
    dump_verdict,
    is_false_win,
    load_verdict,
    same_outcome,
)

read_text = read_log

__all__ = [
    "DEFAULT_VARIANT",
    "EVIDENCE",
    "HAND_SIZE",
    "ITEM_IDS",
    "ITEM_NAMES",
    "ITEM_NUMBERS",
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
    "Fault",
    "Frame",
    "Group",
    "Hand",
    "HandExplanation",
    "HandReplayer",
    "HandVerdict",
    "Hints",
    "HintsRequest",
    "ItemId",
    "Limits",
    "Log",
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
    "Replay",
    "RequestExplanation",
    "RulesDescription",
    "Score",
    "ScoreRequest",
    "Seating",
    "StatedRules",
    "Status",
    "Unreadable",
    "VariantDescription",
    "Verdict",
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
