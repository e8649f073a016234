from django.forms import Select
from pytest_django.asserts import assertHTMLEqual

from replays.web.forms import LongSelect


def test_a_long_select_is_drawn_as_django_draws_it():
    choices = [("", "Any"), ("a", "<b>&"), (2, '"Two"')]
    for value in (None, "a", "2", "unknown"):
        ours, theirs = (
            kind({"class": "wide"}, choices).render("player", value, {"id": "id_player", "required": True})
            for kind in (LongSelect, Select)
        )
        assertHTMLEqual(ours, theirs)
