"""Every sentence of the engine: code → (English, Simplified Chinese).

Stored verdicts and explanations name these codes and parameters, so a wording may improve but neither may go.
"""

from games.engine.texts import explanations, options, play, reading, scoring

CATALOGUE: dict[str, tuple[str, str]] = {
    **reading.TEXTS,
    **play.TEXTS,
    **scoring.TEXTS,
    **options.TEXTS,
    **explanations.TEXTS,
}
