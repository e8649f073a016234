"""Every sentence of the engine: code → (English, Simplified Chinese).

Stored verdicts and explanations refer to these codes and their parameters. Reword freely, but never remove a code
or add a parameter to one.
"""

from games.engine.texts import explanations, notation, play, reading, repairs, scoring
from games.engine.variants.hongzhong import texts as hongzhong
from games.engine.variants.zongyang import texts as zongyang

CATALOGUE: dict[str, tuple[str, str]] = {
    **reading.TEXTS,
    **notation.TEXTS,
    **play.TEXTS,
    **scoring.TEXTS,
    **explanations.TEXTS,
    **repairs.TEXTS,
    **zongyang.TEXTS,
    **hongzhong.TEXTS,
}
