from django.db import migrations
from django.db.migrations.state import StateApps


def remember_ranked_rules(apps: StateApps, schema_editor: object) -> None:
    standard = apps.get_model("games", "Game").objects.filter(standard_rules=True)
    for variant, rules in list(standard.values_list("variant", "house_rules").distinct()):
        standard.filter(variant=variant, house_rules=rules).update(ranked_rules=[f"{variant} {rules}"])


def tie_adjustments(apps: StateApps, schema_editor: object) -> None:
    """No leaderboard moves: what counts on a void game is detached, and nothing changes its player or day."""
    adjustments = apps.get_model("games", "Adjustment").objects.exclude(game=None)
    for adjustment in adjustments.select_related("game", "player"):
        game, player = adjustment.game, adjustment.player
        seats = game.seats.filter(player=player.counts_as_id or player.pk)
        adjustment.seat = seats.values_list("seat", flat=True).first()
        adjustment.follows_day = adjustment.day == game.day
        adjustment.follows_variant = adjustment.variant == game.variant
        adjustment.detached = game.state == "void" and adjustment.cancelled_at is None
        adjustment.save()


class Migration(migrations.Migration):
    dependencies = [("games", "0010_ranked_rules_and_adjustment_ties")]

    operations = [migrations.RunPython(remember_ranked_rules), migrations.RunPython(tie_adjustments)]
