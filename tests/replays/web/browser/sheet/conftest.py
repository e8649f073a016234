import pytest

from games.models import Role

SMALL_PHONE = {"width": 375, "height": 667}


@pytest.fixture
def scorer(club, member):
    return member(club, Role.RECORDER)


@pytest.fixture
def phone(new_page, scorer, sign_in):
    """phone(game) opens a sheet on a small phone of its own, which agrees to every question and notes it."""

    def open_sheet(game=None, locale="zh-CN"):
        page = new_page("phone", locale)
        page.set_viewport_size(SMALL_PHONE)
        page.questions = []
        page.on("dialog", lambda dialog: (page.questions.append(dialog.message), dialog.accept()))
        sign_in(page, scorer)
        if game:
            page.goto(f"/games/{game.public_id}/sheet/")
        return page

    return open_sheet
