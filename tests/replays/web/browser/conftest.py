"""A real Chromium, reaching the live server as a phone on a club's Wi-Fi does: by name, over plain HTTP."""

import os
import shutil
import threading
from collections import defaultdict
from pathlib import Path

import pytest
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.test import Client
from playwright.sync_api import expect, sync_playwright
from waitress import create_server

HOST = "mahjong.test"
SIZES = {
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
PATIENCE_MS = 15_000
# The pages pause between polls, retries and keystrokes. Their timeouts, which are longer, stay as they are.
SHORT_PAUSES = """{
    const after = setTimeout;
    window.setTimeout = (work, ms) => after(work, ms <= 5000 ? ms / 5 : ms);
}"""
# The headless shell comes first, because it has no window to set up for each test.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


@pytest.fixture(scope="package")
def browser():
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django would take for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        program = next(filter(None, map(shutil.which, [*PROGRAMS, playwright.chromium.executable_path])), None)
        if program is None:
            pytest.skip("Browser tests were skipped: no Chromium on PATH, and none from `playwright install chromium`.")
        expect.set_options(timeout=PATIENCE_MS)
        arguments = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
        chromium = playwright.chromium.launch(executable_path=program, args=arguments)
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def site():
    """The site's address. Unlike Django's test server, this one lets the browser cache static files."""
    server = create_server(WSGIHandler(), host="127.0.0.1", port=0, threads=8)
    threading.Thread(target=server.run, daemon=True).start()
    yield f"http://{HOST}:{server.effective_port}"
    server.task_dispatcher.shutdown()


@pytest.fixture(scope="package")
def idle_devices():
    """Browser contexts by size and locale. Tests share them, because a new one must fetch every script and style."""
    return defaultdict(list)


@pytest.fixture
def new_page(browser, site, idle_devices, transactional_db):
    """new_page(size, locale) opens a page on a device of its own, with no cookies and nothing stored.

    A console error that is not in `allowed_errors` fails the test, as does a last page that scrolls sideways.
    """
    pages = []

    def open_page(size="phone", locale="zh-CN"):
        idle = idle_devices[size, locale]
        if not idle:
            idle.append(browser.new_context(base_url=site, locale=locale, **SIZES[size]))
            idle[0].set_default_timeout(PATIENCE_MS)
            idle[0].add_init_script(SHORT_PAUSES)
        page = idle.pop().new_page()
        page.size, page.errors, page.allowed_errors = size, [], []
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        pages.append((page, idle))
        return page

    yield open_page
    faults = [fault for page, _idle in pages for fault in _faults_of(page)]
    for page, idle in pages:
        context = page.context
        page.goto("about:blank")
        context.new_cdp_session(page).send("Storage.clearDataForOrigin", {"origin": site, "storageTypes": "all"})
        page.close()
        context.set_offline(False)
        idle.append(context)
    assert faults == []


def _faults_of(page):
    yield from (error for error in page.errors if not any(allowed in error for allowed in page.allowed_errors))
    if page.url.startswith("http"):
        for viewport in (page.viewport_size, SIZES["desktop"]["viewport"]):
            page.set_viewport_size(viewport)
            if page.evaluate("document.documentElement.scrollWidth") > viewport["width"]:
                yield f"{page.url} scrolls sideways at {viewport['width']} pixels"


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def sign_in():
    def give_session(page, user):
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "domain": HOST, "path": "/"}])

    return give_session


@pytest.fixture
def shot():
    """shot(page, name) saves a picture of the whole page, if SCREENSHOTS names a folder."""

    def save(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            language = page.locator("html").get_attribute("lang")
            page.screenshot(path=Path(folder) / f"{name}-{page.size}-{language}.png", full_page=True)

    return save
