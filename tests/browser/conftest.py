"""A browser, JupyterLab, and a page that refuses outside requests.

They last for one module only: while Playwright runs, no other test can start an event loop.
"""

import re
import shutil

import pytest

from tests.browser.lab import jupyterlab

OUTSIDE = re.compile(r"^(http|ws)s?://(?!127\.0\.0\.1:)")
PROGRAMS = {"chromium": "chromium", "firefox": "firefox-esr"}
# Neither may look up a name or use a proxy.
OPTIONS = {
    "chromium": {
        "args": ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    },
    "firefox": {
        "channel": "moz-firefox",
        "firefox_user_prefs": {"network.proxy.type": 0, "network.dns.disabled": True},
    },
}


@pytest.fixture(scope="module")
def browser(request):
    """Chromium, unless a test is parametrised with another."""
    api = pytest.importorskip("playwright.sync_api", reason="needs Playwright for Python")
    name = getattr(request, "param", "chromium")
    program = shutil.which(PROGRAMS[name])
    if program is None:
        pytest.skip(f"needs {PROGRAMS[name]} on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright[name].launch(executable_path=program, **OPTIONS[name])
        api.expect.set_options(timeout=20_000)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1300, "height": 1300})
    page = context.new_page()
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(OUTSIDE, refuse)
    page.on("websocket", lambda opened: OUTSIDE.match(opened.url) and outside.append(opened.url))
    yield page
    context.close()
    assert outside == []


@pytest.fixture
def show(page, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def show(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        page.locator(".rx-card, .rx-rule").first.wait_for()
        return page.locator(".rx")

    yield show
    assert errors == []


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    pytest.importorskip("jupyterlab", reason="needs JupyterLab")
    with jupyterlab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
