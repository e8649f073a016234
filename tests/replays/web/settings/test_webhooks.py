from django.test import Client

from games.models import Role

PAGE = "/clubs/riverside/webhooks/"


def signed_in(user):
    client = Client(headers={"Accept-Language": "en"})
    client.force_login(user)
    return client


def test_an_owner_adds_tests_switches_and_deletes_one(club, member):
    maker = member(club, Role.OWNER)
    first, second = signed_in(maker), signed_in(member(club, Role.OWNER))
    assert "private network" in first.post(PAGE, {"url": "http://192.168.1.1/"}).text
    page = first.post(PAGE, {"url": "https://receiver.invalid/<b>"}).url
    webhook = club.webhooks.get()
    assert webhook.secret in first.get(page).text
    assert webhook.secret not in second.get(page).text
    for path in (PAGE, page, f"/clubs/riverside/members/{maker.memberships.get().public_id}/"):
        assert "receiver.invalid/&lt;b&gt;" in second.get(path).text

    assert "Waiting to be sent" in second.post(page + "test/", follow=True).text
    assert "An owner switched it off." in second.post(page + "switch/", follow=True).text
    second.post(page + "switch/", {"on": "1"})
    second.post(page, {"url": "https://moved.invalid/"})
    webhook.refresh_from_db()
    assert (webhook.enabled, webhook.url, webhook.makers.count()) == (True, "https://moved.invalid/", 2)
    assert second.post(page + "delete/").url == PAGE
    assert not club.webhooks.exists()
