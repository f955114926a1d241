"""The site's main uses in Firefox, which is driven through Mozilla's own Marionette."""

import shutil
import socket

import pytest
from built import LOWEST_CONTRAST, MOVING, SITE, pages
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from typed import SUBMIT, TYPED, as_in_the_notebook, on_page


class Firefox:
    """One narrow window in dark mode."""

    def __init__(self, driver):
        self.driver = driver

    def visit(self, name):
        self.driver.navigate(f"{SITE.as_uri()}/{name}")
        self.run("() => MathJax.startup.promise.then(() => true)")

    def find(self, selector):
        self.wait("(selector) => document.querySelector(selector)", selector)
        return self.driver.find_element("css selector", selector)

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.driver.execute_script(script, arguments, sandbox=None)

    def wait(self, function, *arguments):
        patiently = Wait(self.driver, timeout=60)
        patiently.until(lambda _: self.run(function, *arguments), message=function)

    def click(self, selector):
        element = self.find(selector)
        self.run("(e) => e.scrollIntoView({ block: 'center', behavior: 'instant' })", element)
        element.click()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = Marionette(
        bin=shutil.which("firefox") or pytest.fail("These tests need Firefox on the PATH."),
        app="fxdesktop",
        port=port,
        headless=True,
        workspace=(folder := str(tmp_path_factory.mktemp("firefox"))),
        gecko_log=folder,
        prefs={"layout.css.prefers-color-scheme.content-override": 0},
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=500, height=900)
        yield Firefox(driver)
    finally:
        driver.cleanup()


def test_every_sheet_says_what_the_notebook_says(firefox):
    for name in pages("exercises"):
        firefox.visit(name)
        for question in on_page(name)[0]:
            expected = as_in_the_notebook(question)
            said = firefox.run(SUBMIT, firefox.find(f"form#{question.name}"), list(expected))
            assert said == list(expected.values())


def test_answers_are_read_kept_and_cleared(firefox):
    firefox.visit("exercises/01_covariance.html")
    for name, cases in TYPED.items():
        said = firefox.run(SUBMIT, firefox.find(f"form#{name}"), list(cases))
        for (typed, expected), verdict in zip(cases.items(), said, strict=True):
            assert expected in verdict, typed
    firefox.click("#clear-sheet")
    firefox.driver.switch_to_alert().accept()
    firefox.wait("() => !document.querySelector('form[data-status]')")
    firefox.find("#spread_at_four input").send_keys("1.4 / 2", Keys.ENTER)
    firefox.driver.refresh()
    assert firefox.find("#spread_at_four input").get_property("value") == "1.4 / 2"
    assert "✓ right" in firefox.find("#spread_at_four").text
    assert "You have 2 of" in firefox.find("#score").text


def test_every_explorer_moves_and_every_result_can_be_read_in_the_dark(firefox):
    painted = "document.querySelector('.cov-explorer[aria-busy=false] canvas')"
    for name in MOVING:
        firefox.visit(name)
        assert firefox.run("() => document.documentElement.dataset.theme") == "dark"
        firefox.click(".cov-tries button")
        firefox.wait(f"() => {painted}")
        before = firefox.find(".cov-explorer img").get_property("src")
        control = firefox.find(".cov-marked :is(input, select)")
        at_end = firefox.run("(c) => c.value === (c.max ?? c.lastElementChild.value)", control)
        control.send_keys(Keys.HOME if at_end else Keys.END)
        firefox.wait(f"(old) => {painted} && {painted}.previousSibling.src !== old", before)
        firefox.run("() => document.querySelectorAll('details').forEach((d) => d.open = true)")
        contrast, element = firefox.run(LOWEST_CONTRAST)
        assert contrast > 3, element
        assert firefox.run("() => document.documentElement.scrollWidth <= innerWidth"), name


def test_a_search_result_opens_at_the_match(firefox):
    firefox.visit("search.html?q=eigvalsh")
    firefox.click("#search-results li:has(.context) a[href^='lessons/04']")
    assert "eigvalsh" in firefox.find(":target").text
    firefox.wait("""() => {
        const { top, bottom } = document.querySelector(":target").getBoundingClientRect();
        return bottom > 0 && top < innerHeight;
    }""")
