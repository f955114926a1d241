"""Every lesson's explorer moves in the built site, which stays small."""

import pytest
from built import MOVING, SITE, visit
from explorer_page import settled
from playwright.sync_api import expect
from waiting import wait_for

from covcourse import explorers

VALID_MATRICES = "lessons/04_valid_matrices.html"
SCALE = "(c) => Math.min(c.clientWidth / c.width, c.clientHeight / c.height)"


def test_every_explorer_is_there_and_none_is_still():
    html = "".join((SITE / name).read_text("utf-8") for name in MOVING)
    assert all(f'data-explorer="{name}"' in html for name in explorers.__all__)
    assert "cov-still" not in html


def test_the_site_is_under_100_mib():
    assert sum(path.stat().st_size for path in SITE.rglob("*")) < 100 * 2**20


@pytest.mark.parametrize("name", MOVING)
def test_a_tap_and_a_key_move_the_picture(phone, name):
    visit(phone, name)
    view = phone.locator(".cov-explorer").first
    picture = view.locator("img")
    view.get_by_role("button", name="Try 1").tap()
    settled(view)
    before = picture.get_attribute("src")
    at_end = "(input) => input.value === (input.max ?? input.lastElementChild.value)"
    phone.keyboard.press("Home" if view.locator(":focus").evaluate(at_end) else "End")
    expect(picture).not_to_have_attribute("src", before)
    panels = view.get_by_role("img")
    expect(panels).to_have_css("opacity", "1")
    # In one row they would be drawn at 0.41 of their size, where no label can be read.
    assert panels.evaluate(SCALE) > 0.5


def test_on_a_slow_line_nothing_of_the_old_setting_is_on_show(phone):
    held = []
    phone.route("**/*.webp", lambda r: r.continue_() if "/0." in r.request.url else held.append(r))
    visit(phone, VALID_MATRICES)
    view = phone.locator(".cov-explorer")
    picture, sentence = view.get_by_role("img"), view.get_by_role("status")
    expect(sentence).to_contain_text("Valid")
    expect(picture).to_have_css("opacity", "1")
    view.locator("[type=range]:enabled").last.press("Home")
    assert not sentence.inner_text().startswith("Valid")
    expect(picture).to_have_css("opacity", "0")
    wait_for(lambda: held, page=phone)
    phone.wait_for_timeout(300)
    assert len(held) <= 5  # The wanted picture waits behind no queue.

    def has_come():
        while held:
            held.pop().continue_()
        return view.get_attribute("aria-busy") == "false"

    wait_for(has_come)
    expect(picture).to_have_css("opacity", "1")
    assert not view.locator("img").get_attribute("src").endswith("/0.webp")
    phone.unroute_all(behavior="ignoreErrors")


def test_no_control_can_move_before_the_list_of_frames_has_come(phone):
    held = []
    phone.route("**/frames.js", lambda route: held.append(route))
    phone.goto(f"{SITE.as_uri()}/{VALID_MATRICES}", wait_until="commit")
    view = phone.locator(".cov-explorer")
    expect(view.locator(".cov-heading")).to_be_visible()
    expect(view.locator("input:visible, button:visible")).to_have_count(0)
    wait_for(lambda: held, page=phone).pop().continue_()
    expect(view.locator("input").first).to_be_visible()
