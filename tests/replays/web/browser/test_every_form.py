"""Every form on every page in routes.py can be sent with only what it needs."""

import copy

from django.db import transaction
from django.http import QueryDict
from django.urls import resolve

from games.archive.players import create_player
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.jobs.runner import run_here
from tests.conftest import PASSWORD
from tests.records import won
from tests.replays.web.records import store
from tests.replays.web.routes import ROUTES
from tests.replays.web.test_every_page import browser as client_of
from tests.replays.web.test_every_page import pages
from tests.replays.web.test_every_page import world as world

NEW_PASSWORD = "seven pairs of tiles"
# For required fields that cannot take just any text, number or day.
VALUES = {
    "password": NEW_PASSWORD,
    "new_password": NEW_PASSWORD,
    "again": NEW_PASSWORD,
    "old_password": PASSWORD,
    "url": "https://receiver.invalid/other",
}
# By the name of the page: what it needs although no single field is required.
NEEDS = {
    "uploads": {"cells": "date\tA\tB\n2026/3/1\t1\t-1"},
    "enter-totals": {"name0": "A", "total0": "1", "name1": "B", "total1": "-1"},
    "what-if": {"max_points": "50"},
    "adjustments": {"player": "Ann"},
    "swap": {"seat": "0", "players": "Substitute"},
    "correct-game": {"title": "Final"},
    "correct-hand": {"claimed": "4", "reason": "Recounted."},
    "add-hand": {"correction": "figures", "deltas_0": "-1", "deltas_1": "1", "reason": "A fine."},
    "remove-hand": {"reason": "Entered twice."},
    "new-dispute": {"statement": "Too much."},
    "dispute": {"text": "I saw it.", "reason": "It stands."},
}
# The table's club shows no form for these. A new page belongs here only if its own browser test sends it.
NOT_REACHED = {"language", "first-run", "remove-demo", "cancel-upload", "cancel-audit", "count-everything", "upload"}
NOT_REACHED |= {"sheet-preview", "sheet-review", "recorder-screen"}
# Scripts send these and the recorder's, and they have browser tests of their own.
FORMS = "main form:not(#start, #table, [method=dialog])"

# Fills what the browser calls invalid, presses the main button, and gives what the browser was about to send.
FILL_AND_SEND = """(form, { values, needs }) => {
  const usual = { number: "1", date: "2031-01-01" }, filled = [];
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  for (const field of form.elements) {
    const needed = needs[field.name];
    if (field.type === "radio" && needed) field.checked = field.value === needed;
    else if (needed) field.value = needed;
    else if (!field.willValidate || field.validity.valid) continue;
    else if (["radio", "checkbox"].includes(field.type)) field.checked = true;
    else if (field.options) field.selectedIndex = 1;
    else field.value = values[field.name] ?? usual[field.type] ?? "Something";
    filled.push(field.name);
  }
  const buttons = [...form.querySelectorAll("button:not([type=button])")];
  const button = buttons.find((each) => each.matches(".primary")) ?? buttons[0];
  let sent = null;
  addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = [...new FormData(form, button)].filter(([, value]) => typeof value === "string");
    const address = new URL(button.getAttribute("formaction") ?? form.getAttribute("action") ?? "", location);
    sent = { method: form.getAttribute("method") ?? "get", path: address.pathname, search: address.search,
             fields: String(new URLSearchParams(fields)), filled };
  }, { once: true });
  button?.click();
  return sent;
}"""


def answer_to(client, sent):
    """The server's answer. Whatever the form did is undone, so that each meets the same club."""
    cookies, fields = copy.deepcopy(client.cookies), dict(QueryDict(sent["fields"]).lists())
    with transaction.atomic():
        if sent["method"] == "get":
            response = client.get(sent["path"], fields)
        else:
            response = client.post(sent["path"] + sent["search"], fields)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def faults_of(client, sent):
    if sent is None:
        return "the browser did not send it"
    if sent["method"] == "get" and sent["filled"]:
        return f"a filter requires {sent['filled']}"
    response = answer_to(client, sent)
    errors = getattr(getattr(response, "context_data", {}).get("form"), "errors", None)
    return (errors and errors.as_text()) or (response.status_code not in (200, 302) and response.status_code)


def test_every_form_is_accepted_with_only_what_it_needs(new_page, sign_in, world, club, member, actor):
    owner = member(club, "owner")
    needs = NEEDS | {"sign-in": {"username": owner.username, "password": PASSWORD}}
    open_to_all = [path for path in pages(world) if path.startswith(("/sign-in/", "/join/", "/reset/"))]
    # A game's only hand cannot be removed.
    longer_game = f"/games/{store(club, hands=[won(), won(1)]).public_id}/hands/1/remove/"
    owners = [path for path in pages(world) if not path.endswith(("/record/", "/remove/"))] + [longer_game]
    # Only a player with no games can be deleted, and only a fit that found something can be adopted.
    owners.append(f"/clubs/riverside/players/{create_player(club, 'Idle', 'operator').public_id}/edit/")
    for title in "abc":
        store(club, hands=[won(seat, claim={"points": 24}) for seat in (0, 1)], title=title, external_id=title)
    fit = run_here(start_audit(club, actor, AuditScope(fit=True), here=True))
    owners.append(f"/clubs/riverside/audits/{fit.public_id}/")
    faults, reached = [], set()
    for user, paths in [(None, open_to_all), (owner, owners)]:
        page, client = new_page(locale="en"), client_of(user)
        page.on("dialog", lambda dialog: dialog.accept())
        if user:
            sign_in(page, user)
        for path in paths:
            if client.get(path).content.count(b"<form") < 2:  # One is the header's switch of language.
                continue
            page.goto(path, wait_until="domcontentloaded")
            given = {"values": VALUES, "needs": needs.get(resolve(path.split("?")[0]).url_name, {})}
            for number, form in enumerate(page.locator(FORMS).all()):
                sent = form.evaluate(FILL_AND_SEND, given)
                if fault := faults_of(client, sent):
                    faults.append(f"{path}, form {number}: {fault}")
                elif sent["method"] == "post":
                    reached.add(resolve(sent["path"]).url_name)
    assert not faults, "\n".join(faults)
    posted_to = {resolve(route.path.format(**world.ids).split("?")[0]).url_name for route in ROUTES if route.post}
    assert posted_to - reached == NOT_REACHED
