"""The explorers in a real JupyterLab, on a projector. One notebook holds them all."""

import pytest
from browser import CHROMIUM, lab, open_notebook, restart, run_all, shown, window, write_notebook
from explorer_page import PROJECTOR, control, expect_setting, find, out_of_sight, try_everything
from playwright.sync_api import expect

from covcourse import explorers

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")
CELLS = [
    "from covcourse import explorers",
    *(f"{name} = explorers.{name}()\n{name}" for name in explorers.__all__),
    "print('Growth:', Workbench.prior.scales[1].moment(2) ** 0.5, 'kg/month')",
]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("lab")
    with lab(scratch) as link, window(height=12_000) as page:
        write_notebook(scratch / "course/all.ipynb", CELLS)
        open_notebook(page, link, "all.ipynb")
        run_all(page)
        expect(shown(page, ".cov-picture")).to_have_count(len(explorers.__all__))
        page.set_viewport_size(PROJECTOR)  # The file list stays open, which leaves the least room.
        yield page


@pytest.fixture
def bench(page):
    """The workbench on the page, at its opening setting, and a twin to say what it should show."""
    view, twin = find(page, "Workbench"), explorers.Workbench()
    view.get_by_role("button", name="Try 3").click()
    expect_setting(view, twin, twin.opening)
    return view, twin


@pytest.mark.parametrize("name", explorers.__all__)
def test_each_thing_to_try_fits_a_projector(page, name):
    try_everything(find(page, name), getattr(explorers, name)())


def test_tab_reaches_each_control_by_name_with_its_picture(page, bench):
    view, twin = bench
    wanted = []
    for declared in twin.controls.values():
        if declared.in_use(twin.opening):
            wanted.append(declared.label)
            if declared.kind == "slider":
                wanted.append(f"{declared.label}, typed")
    control(view, twin, "family0").focus()
    for label in wanted[1:]:
        page.keyboard.press("Tab")
        expect(view.get_by_label(label, exact=True)).to_be_focused()
        assert out_of_sight(view) == []


def test_a_typed_value_reaches_the_picture_and_the_prior(page, bench):
    view, twin = bench
    control(view, twin, "family1").select_option("half-normal")
    field = view.get_by_role("textbox", name="growth: s₁ of the prior")
    field.fill("0.185")  # Between two stops.
    field.press("Tab")
    expect_setting(view, twin, twin.opening | {"family1": "half-normal", "s1": 0.185})
    expect(field).to_have_value("0.185")
    expect(view.get_by_role("region")).to_contain_text("normal(0, 0.185)")
    shown(page, ".cm-content").get_by_text("Growth:").click()
    page.keyboard.press("Control+Enter")
    expect(shown(page, ".jp-OutputArea").last).to_contain_text("Growth: 0.185")


@pytest.mark.parametrize(("typed", "key"), [("0,3", "Tab"), ("9", "Enter"), ("", "Enter")])
def test_a_value_that_cannot_apply_is_refused_and_put_back(bench, typed, key):
    view, twin = bench
    field = view.get_by_role("textbox", name="illness: s₂ of the prior")
    field.fill(typed)
    field.press(key)
    expect(view.get_by_role("alert")).to_contain_text("must be a number from 0.01 to 2.5")
    expect(field).to_have_value("0.15")
    expect_setting(view, twin, twin.opening)


@pytest.mark.parametrize("keys", ["Shift+Enter", "Control+Enter"])
def test_the_keys_that_run_a_cell_submit_a_number(page, bench, keys):
    view, twin = bench
    control(view, twin, "eta").press("End")
    field = view.get_by_role("textbox", name="illness: s₂ of the prior")
    field.fill("0.9")
    field.press(keys)
    expect_setting(view, twin, twin.opening | {"eta": 15, "s2": 0.9})
    expect(field).to_be_focused()


def test_one_end_of_an_interval_waits_for_the_other(bench):
    view, twin = bench
    low, high = (view.get_by_role("textbox", name=f"birth: 90% {end}") for end in ("from", "up to"))
    low.fill("0.8")
    low.press("Tab")
    expect(view.get_by_role("alert")).to_contain_text("cannot run from 0.8 to 0.7")
    expect(low).to_have_value("0.8")
    expect(view.get_by_role("button", name="Copy")).to_be_hidden()  # The code would be out of date.
    high.fill("1.2")
    high.press("Enter")
    expect_setting(view, twin, twin.opening | {"low0": 0.8, "high0": 1.2})
    expect(view.get_by_role("alert")).to_be_empty()


def test_the_code_can_be_copied(page, bench):
    view, twin = bench
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    view.get_by_role("button", name="Copy").click()
    expect(view.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == twin.result.code


@pytest.mark.parametrize(("typed", "said"), [("0.4", "Copied"), ("9", "Not copied")])
def test_copy_straight_after_typing_never_takes_the_previous_code(page, bench, typed, said):
    view, twin = bench
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('untouched')")
    view.get_by_role("textbox", name="illness: s₂ of the prior").fill(typed)
    # Both in one step, so that Python cannot answer between them.
    view.get_by_role("button", name="Copy").evaluate("(b) => { b.focus(); b.click(); }")
    expect(view.get_by_role("button", name=said, exact=True)).to_be_visible()
    new_code = twin.compute(**twin.opening | {"s2": 0.4}).code
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == (new_code if said == "Copied" else "untouched")


def test_keys_in_a_drop_down_choose_an_option(page, bench):
    view, twin = bench
    family = control(view, twin, "family0")
    family.press("ArrowDown")
    expect_setting(view, twin, twin.opening | {"family0": "half-normal"})
    page.keyboard.type("ex")
    expect_setting(view, twin, twin.opening | {"family0": "exponential"})
    expect(family).to_be_focused()
    assert shown(page, ".jp-CodeCell").count() == len(CELLS)


def test_the_last_of_many_quick_moves_is_the_one_shown(page, bench):
    view, twin = bench
    for key in ["Home", *["ArrowRight"] * 12, "ArrowLeft"]:
        page.keyboard.press(key)
    expect_setting(view, twin, twin.opening | {"eta": 5})
    expect(view.get_by_role("textbox", name="shape η")).to_have_value("5")


def test_a_restart_under_an_explorer_says_what_to_do(page, bench):
    view, twin = bench
    restart(page)
    control(view, twin, "eta").press("End")
    expect(view.get_by_role("alert")).to_contain_text("Run All Cells")
