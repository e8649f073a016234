"""A real Chromium, reaching the live server as a phone on a club's Wi-Fi does: by name, over plain HTTP."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

HOST = "mahjong.test"
SIZES = {
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
PATIENCE_MS = 15_000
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
        arguments = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
        chromium = playwright.chromium.launch(executable_path=program, args=arguments)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser, live_server, transactional_db):
    """new_page(size, locale) opens a browser of its own. Any console error not in `allowed_errors` fails the test."""
    pages = []

    def open_page(size="phone", locale="zh-CN"):
        address = f"http://{HOST}:{urlsplit(live_server.url).port}"
        context = browser.new_context(base_url=address, locale=locale, **SIZES[size])
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.size, page.errors, page.allowed_errors = size, [], []
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        pages.append(page)
        return page

    yield open_page
    faults = [fault for page in pages for fault in _faults_of(page)]
    for page in pages:
        page.context.close()
    assert faults == []


def _faults_of(page):
    yield from (error for error in page.errors if not any(allowed in error for allowed in page.allowed_errors))
    if (
        page.url.startswith("http")
        and page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    ):
        yield f"{page.url} scrolls sideways"


@pytest.fixture(params=SIZES)
def page(request, new_page):
    return new_page(request.param)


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
