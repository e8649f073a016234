from playwright.sync_api import expect


def test_an_unknown_address_says_what_to_do_without_a_secure_context(page, shot):
    page.allowed_errors.append("status of 404")
    assert page.goto("/nowhere/").status == 404
    expect(page.locator("main").get_by_role("link").last).to_have_attribute("href", "/")
    assert page.evaluate("isSecureContext") is False
    shot(page, "404")


def test_the_api_browser_runs_under_the_content_security_policy(new_page):
    page = new_page("desktop", "en")
    assert "content-security-policy" in page.goto("/api/v1/docs/").headers
    expect(page.locator(".opblock").first).to_be_visible()
