from games.models import Role
from replays.webhooks.subscriptions import create_webhook
from tests.permissions.table import Row

URL = "https://receiver.invalid/hook"
WEBHOOKS = "clubs/{slug}/webhooks/"
WEBHOOK = WEBHOOKS + "{webhook_id}/"

ROWS = [
    Row("GET", WEBHOOKS, Role.OWNER),
    Row("POST", WEBHOOKS, Role.OWNER, {"url": URL}, 201),
    Row("GET", WEBHOOK, Role.OWNER),
    Row("PATCH", WEBHOOK, Role.OWNER, {"enabled": False}),
    Row("DELETE", WEBHOOK, Role.OWNER),
    Row("POST", WEBHOOK + "test/", Role.OWNER, status=202),
    Row("GET", WEBHOOK + "deliveries/", Role.OWNER),
]


def populate(world):
    world.ids["webhook_id"] = create_webhook(world.club, world.actor, URL).public_id
