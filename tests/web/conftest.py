import pytest
from browser import window
from built import SITE


@pytest.fixture(scope="module")
def chromium():
    assert (SITE / "index.html").exists(), "Run docs/web/build.py first."
    with window() as page:
        yield page.context.browser


@pytest.fixture
def phone(chromium):
    """A page on a touch screen. A script that fails, or a call to any host, fails the test."""
    page = chromium.new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    faults, downloads = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("download", lambda download: downloads.append(download.url))  # These count as failed.
    page.route("http*://**", lambda route: route.abort())
    yield page
    page.close()
    assert [fault for fault in faults if fault not in downloads] == []
