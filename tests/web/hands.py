"""What a person does to a page, and sees on it."""

from playwright.sync_api import expect

from evo.records.formats import Reader

MARKUP = "<b>x</b>"
PHONE = {"has_touch": True, "viewport": {"width": 360, "height": 560}}
SIDEWAYS = {"has_touch": True, "viewport": {"width": 740, "height": 340}}
HARD = "f7 g6 e9 f8 e6 g8 e7 e10"  # the solver needs many millions of nodes, at the least
# Requests wait at a gate that the test opens, or fail as if the server were gone.
LINK = """() => {
  const send = window.fetch;
  window.link = { gate: null, isDown: false };
  window.fetch = async (...request) => {
    await link.gate?.promise;
    if (link.isDown) throw new TypeError("no route");
    return send(...request);
  };
}"""


def point(page, name):
    return page.locator(f".board.open [data-point={name}]")


def click(page, names):
    for name in names.split():
        point(page, name).click()


def expect_stones(page, count):
    expect(page.locator(".board .stone")).to_have_count(count)


def double_click(page, selector, changed=lambda: None):
    """As a hand does it: slowly enough for the page to have `changed` in between."""
    page.locator(selector).hover()
    for count in 1, 2:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        changed()


def is_in_view(page, selector):
    """Whole, and under nothing."""
    box, height = page.locator(selector).bounding_box(), page.viewport_size["height"]
    alert = page.locator("#alert").bounding_box()
    return -1 < box["y"] < (alert["y"] if alert else height) - box["height"] + 1


def scroll_to_the_end(page):
    page.evaluate("scrollTo(0, document.body.scrollHeight)")


def reload_with_the_link_down(page):
    """The page's files arrive, but its first question about a position is lost."""
    page.route("**/api/position", lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed"):
        page.reload()


def tap(page, name):
    if page.context.browser.browser_type.name == "chromium":
        point(page, name).tap()
        return
    # Playwright has no finger for the system's Firefox, so the page gets a finger's events.
    point(page, name).dispatch_event("pointerdown", {"pointerType": "touch"})
    point(page, name).dispatch_event("click")


def saved_text(page):
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            page.click("#save")
        return download.value.path().read_text("utf-8")
    # Nor does it hear of Firefox's downloads, so the file is read as it is handed over.
    page.evaluate("""() => {
      const link = URL.createObjectURL;
      window.file = new Promise((got) => (URL.createObjectURL = (blob) => (got(blob), link(blob))));
    }""")
    page.click("#save")
    return page.evaluate("file.then((blob) => blob.text())")


def saved(page, tmp_path):
    (tmp_path / "game.sgf").write_text(saved_text(page), "utf-8")
    return next(Reader().read(tmp_path / "game.sgf"))
