from games.clubs.directory import time_zones
from replays.web.words import PLACES, zone_name
from tests.replays.web.owners import client as client


def test_zones_are_real_and_named_in_words():
    assert PLACES.keys() <= time_zones()
    assert [zone_name(zone) for zone in ("Asia/Kolkata", "America/La_Paz")] == [
        "India (UTC+05:30)",
        "La Paz (UTC\N{MINUS SIGN}04:00)",
    ]


def test_a_zone_that_was_set_through_the_api_stays_chosen(client, club):
    club.time_zone = "America/La_Paz"
    club.save(update_fields=["time_zone"])
    path = "/clubs/riverside/settings/"
    assert '<option value="America/La_Paz" selected>La Paz' in client.get(path).text
    assert client.post(path, {"name": "Riverside", "time_zone": "America/La_Paz"}).status_code == 302
