"""Every lesson's explorer moves in the built site, which stays small."""

import pytest
from built import ROOT, SITE, visit
from playwright.sync_api import expect

from covcourse import explorers

LESSONS = sorted(ROOT.glob("lessons/*.ipynb"))
MOVING = [f"lessons/{p.stem}.html" for p in LESSONS if "cov-still" in p.read_text("utf-8")]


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
    picture = view.get_by_role("img")
    view.get_by_role("button", name="Try 1").tap()
    before = picture.get_attribute("src")
    at_end = "(input) => input.value === (input.max ?? input.lastElementChild.value)"
    phone.keyboard.press("Home" if view.locator(":focus").evaluate(at_end) else "End")
    expect(picture).not_to_have_attribute("src", before)
    assert picture.evaluate("async (image) => { await image.decode(); return image.width; }") > 280
