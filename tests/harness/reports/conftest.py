import pytest

from harness.reports import html
from tests.harness.reports.browser import Browser
from tests.harness.reports.helpers import result_of


@pytest.fixture(scope="package")
def browser(needs, tmp_path_factory):
    needs("chromium")
    chromium = Browser(tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


@pytest.fixture
def visit(browser, write):
    """Opens a page's text, and at the end requires that the browser had nothing to complain of."""

    def open_page(text, **screen):
        browser.open(write("class.html", text), **screen)
        return browser

    yield open_page
    assert browser.complaints() == []


@pytest.fixture
def show(visit):
    return lambda *submissions, **screen: visit(html.render(result_of(*submissions)), **screen)
