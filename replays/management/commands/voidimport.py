from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.management.base import ServiceCommand, club_named
from replays.imports.plan import imports_of
from replays.imports.undo import void_import, void_left_behind


class Command(ServiceCommand):
    help = "Undo an import: void the games that it added, and take back its other changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the club")
        parser.add_argument("id", help="the import's id, which importgames prints")
        parser.add_argument("--reason", help="kept in each game's history")
        parser.add_argument("--keep-changed", action="store_true", help="undo all but the games changed since")
        parser.add_argument("--left-behind", action="store_true", help="instead, void the games its file no longer has")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        if (job := imports_of(club_named(slug)).filter(public_id=options["id"]).first()) is None:
            raise CommandError(_("The club has no import with this id."))
        if options["left_behind"]:
            count = void_left_behind(job, Actor.operator(), reason=options["reason"] or _("Its row was fixed."))
            self.stdout.write(_("Games voided: %(count)d.") % {"count": count})
            return
        reason = options["reason"] or _("The import was undone.")
        count = void_import(job, Actor.operator(), reason=reason, keep_changed=options["keep_changed"])
        self.stdout.write(_("The import is undone. Games voided: %(count)d.") % {"count": count})
