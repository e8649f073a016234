"""The rules of Zongyang and Hongzhong mahjong as a plain library: no Django, I/O, clock or global randomness.

The names imported here are the public interface: those that the manual shows and the apps use.
"""

from types import ModuleType as _ModuleType

from games.engine.analysis.cautions import cautions, points_if_whole_take, unpaid_kongs, with_kongs_paid
from games.engine.analysis.explanations import (
    HandExplanation,
    RecordExplanation,
    RequestExplanation,
    explain,
    explain_hand,
    explain_record,
)
from games.engine.analysis.fitting import RuleFit, fit_rules
from games.engine.analysis.frames import Frame, Position, is_in_progress, onlooker_frame, onlooker_log, position
from games.engine.analysis.hints import Hints, hints
from games.engine.analysis.luck import (
    MOST_EXTRA_WILDS,
    Counted,
    Luck,
    Share,
    deal_fingerprints,
    detectable_wilds,
    luck,
    unlikely_luck,
    wall_commitment,
)
from games.engine.analysis.replay import GameReview, HandReplayer, HandReview, Replay, review_game
from games.engine.analysis.rescoring import rescore
from games.engine.edits import (
    CannotEdit,
    Edit,
    InsertHand,
    RemoveHand,
    ReplaceHand,
    ReplaceRecord,
    Revert,
    SetDetails,
    SetSeating,
    StateDeal,
    apply_edits,
    keep_later_deals,
    seats_after,
)
from games.engine.judge import deal_due, paid_deltas, score, verify
from games.engine.notation.lines import is_text
from games.engine.notation.reading import (
    Log,
    players_in_text,
    read_explain_request,
    read_hand,
    read_hand_text,
    read_log,
    read_record,
)
from games.engine.notation.splitting import looks_like_log, split_games
from games.engine.notation.writing import write_hand_text, write_text
from games.engine.reader import (
    check_record,
    read_as,
    read_hints_request,
    read_position_request,
    read_rules,
    read_score_request,
    require_seat,
)
from games.engine.reader.faults import ReadFault, Unreadable
from games.engine.reader.move_order import due_move, is_opening, tiles_held
from games.engine.reader.values import iso_time
from games.engine.record import (
    EVIDENCE,
    MOST_PLAYERS,
    MOST_SIDE_STAKE,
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
    SideStake,
    canonical_json,
    digest,
    load_record,
    with_rules,
    without_metadata,
)
from games.engine.reseating import moved_hand, with_results_moved
from games.engine.rules import (
    DEFAULT_VARIANT,
    ITEM_IDS,
    ITEM_NUMBERS,
    PLAY_RULES,
    VARIANTS,
    ItemId,
    StatedRules,
    resolve_rules,
    write_out,
)
from games.engine.scoring.holding import HAND_SIZE
from games.engine.seating import TABLE_SIZES, Seating
from games.engine.texts import (
    LANGUAGES,
    Message,
    dump,
    excerpt,
    load,
    schema_hook,
    seat_initial,
    seat_name,
    tile_name,
    to_builtins,
    to_json,
)
from games.engine.tiles import NAMES as TILE_NAMES
from games.engine.tiles import UNSEEN, names_of, parse_tiles
from games.engine.tracking import (
    BySeat,
    Effect,
    RecordChange,
    TrackedRecord,
    Tracking,
    change_between,
    effect_of,
    hand_origins,
    tracked_hands,
)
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

__all__ = [name for name, value in globals().items() if name[0] != "_" and not isinstance(value, _ModuleType)]
