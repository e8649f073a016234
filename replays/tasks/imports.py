from replays.services.imports.staging import drop_abandoned_uploads
from replays.tasks.periodic import periodic


@periodic("replays.sweep_uploads", seconds=600)
def sweep_uploads() -> None:
    drop_abandoned_uploads()
