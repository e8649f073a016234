"""What basics.js does for every page, also in a browser that cannot run the other scripts."""

import pytest
from playwright.sync_api import expect

from games.archive.settings import update_club

AS_IOS_14 = "delete window.HTMLDialogElement; delete SubmitEvent.prototype.submitter;"


@pytest.fixture
def phone(new_page, sign_in, club, member):
    page = new_page(locale="en")
    sign_in(page, member(club, "owner"))
    return page


def test_an_old_browser_is_told_so_and_still_confirms(phone, club, actor):
    update_club(club, actor, house_rules={"zongyang": {"max_points": 50}})
    phone.goto("/clubs/riverside/rules/zongyang/")
    expect(phone.locator("#old-browser")).to_be_hidden()
    phone.add_init_script(AS_IOS_14)
    phone.reload()
    expect(phone.locator("#old-browser")).to_contain_text("too old")
    expect(phone.locator("#old-browser")).to_be_visible()
    asked = []
    phone.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    phone.get_by_role("button", name="Use the defaults").click()
    phone.reload()
    club.refresh_from_db()
    assert (asked, club.house_rules) == (["Drop every change to these rules?"], {"zongyang": {"max_points": 50}})


def test_a_loss_is_entered_without_a_minus_key(phone, club):
    phone.goto("/clubs/riverside/totals/")
    signs = phone.locator("[data-sign]")
    for row, name in enumerate(["Ann", "Bo", "Cy"]):
        phone.fill(f"[name=name{row}]", name)
    phone.fill("[name=total0]", "12")
    signs.nth(1).tap()
    phone.keyboard.type("5")
    phone.fill("[name=total2]", "7")
    signs.nth(2).tap()
    with phone.expect_navigation():
        phone.get_by_role("button", name="Save").click()
    assert club.games.get().totals == [12, -5, -7]


def test_the_theme_follows_the_phone_but_tiles_and_printing_stay_light(phone):
    def colours():
        return phone.evaluate("""() => [getComputedStyle(document.body).color,
                                        getComputedStyle(document.querySelector(".tile")).backgroundImage]""")

    phone.goto("/rules/")
    ink, tile = colours()
    phone.emulate_media(color_scheme="dark")
    assert (colours()[0] != ink, colours()[1]) == (True, tile)
    phone.emulate_media(media="print")
    assert colours() == [ink, tile]
