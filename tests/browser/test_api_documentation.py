from playwright.sync_api import expect


def test_the_page_sends_a_request_and_loads_nothing_else(page, server):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/v1/docs")
    page.get_by_text("Cut texts into words").click()
    page.locator("#segment button").click()
    expect(page.locator("#segment pre")).to_contain_text('"PKU": ["王", "建华"')
    assert requested == [f"{server.url}/api/v1/{name}" for name in ("docs", "segment")]
