import json
from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from games.clubs.access import Actor
from games.clubs.directory import create_club
from games.clubs.invitations import invitation_path, invite
from games.clubs.tokens import issue_token
from games.management.base import ServiceCommand, club_named
from games.models import Club, Role
from games.models.clubs import DEFAULT_TIME_ZONE

REPORT = """\
Club:       {name} ({slug})
Token:      {token}
Invitation: {invitation}

Both carry the owner's role and are shown only now. Programs send the token as "Authorization: Bearer TOKEN".
To use the pages, open the invitation on this server's address."""


class Command(ServiceCommand):
    help = "Make a club, and print an owner's token and invitation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the club's name in addresses, such as riverside")
        parser.add_argument("--name", help="the name that people see (default: the slug)")
        parser.add_argument("--time-zone", default=DEFAULT_TIME_ZONE, help="default: %(default)s")
        parser.add_argument("--public", action="store_true", help="let anyone read its games and leaderboards")
        parser.add_argument("--existing", action="store_true", help="regain access to a club that is already there")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        with transaction.atomic():
            club = self.club(options)
            _, token = issue_token(club, Actor.operator(), name="operator", role=Role.OWNER)
            _, secret = invite(club, Actor.operator(), Role.OWNER)
        answer = {"slug": club.slug, "name": club.name, "token": token, "invitation": invitation_path(secret)}
        self.stdout.write(json.dumps(answer) if options["json"] else REPORT.format(**answer))

    def club(self, options: dict[str, Any]) -> Club:
        slug = options["slug"]
        if not options["existing"]:
            name = options["name"] or slug
            return create_club(slug, name, time_zone=options["time_zone"], is_public=options["public"])
        return club_named(slug)
