"""A class of two on a real JupyterHub, set up as the teaching guide says.

Run it in the environment of environment.yml with jupyterhub added, as .ci/peers does.
"""

import json
import re
import secrets
import socket
from contextlib import ExitStack

import psutil
import pytest
from browser import listens, menu, ready, run_all, shown, stop, window
from classroom import model, position, run_grade
from playwright.sync_api import expect
from waiting import wait_for

from covcourse import cli
from covcourse.material import course_root
from covcourse.questions.variants import Variant

GUIDE = (course_root() / "docs/teaching.md").read_text("utf-8")
PASSWORD = secrets.token_hex(16)
# What a real hub gets from its site: addresses, logins and accounts.
SITE = """
c.JupyterHub.bind_url = "http://127.0.0.1:{0}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{password}"
c.Authenticator.allowed_users = {{"ana", "bo"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{place}/{{username}}"
c.Spawner.http_timeout = 120
c.Spawner.args = ["--ServerApp.terminals_enabled=False"]
c.Spawner.ip = "127.0.0.2"  # The hub's choice must win over the course's 127.0.0.1.
"""


@pytest.fixture
def hub(tmp_path):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        ports = [listener.getsockname()[1] for listener in held]
    [advice] = re.findall(r"^ *(c\.Spawner\..*)", GUIDE, re.M)
    site = SITE.format(*ports, password=PASSWORD, place=tmp_path)
    (tmp_path / "jupyterhub_config.py").write_text(advice + site)
    with (log := tmp_path / "log").open("w") as out:
        server = psutil.Popen(["jupyterhub"], cwd=tmp_path, stdout=out, stderr=out)

    def is_up():
        assert server.poll() is None, log.read_text()
        return "JupyterHub is now running" in log.read_text() and listens(ports[0])

    try:
        wait_for(is_up)
        yield f"http://127.0.0.1:{ports[0]}"
    finally:
        stop(server)


def log_in(page, hub, user):
    page.goto(hub)
    page.get_by_label("Username").fill(user)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    ready(page, "00_start_here.ipynb")


def open_alone(page, hub, user, path):
    page.goto(f"{hub}/user/{user}/lab/tree/{path}?reset")
    ready(page, path)


def save(page, name):
    with page.expect_response(lambda r: r.request.method == "PUT" and name in r.url):
        menu(page, "File", "Save Notebook")


def move_an_explorer(page):
    run_all(page)
    picture = shown(page, ".cov-picture").first
    expect(picture).to_be_visible()
    before = picture.get_attribute("src")
    shown(page, "[type=range]").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)


def answer(page, posted, user, **wrong):
    """Type the id and the answers into the open homework, and run it."""
    sheet = json.loads(posted.read_bytes())
    variant = Variant(assignment=f"01-{posted.stem[-6:]}", student=user)
    typed = {position(sheet, name): code for name, code in (model("01", variant) | wrong).items()}
    typed[2] = "".join(sheet["cells"][2]["source"]).replace('id = ""', f'id = "{user}"')
    for k, code in typed.items():
        shown(page, ".jp-Cell").nth(k).locator(".cm-content").fill(code)
    run_all(page)
    expect(shown(page, ".jp-CodeCell").last).to_contain_text("of 10")


def test_two_users_learn_and_hand_in(hub, tmp_path):
    assert cli.main(["assign", "01", "--out", str(tmp_path / "posted")]) == 0
    [posted] = (tmp_path / "posted").iterdir()
    for user, wrong in {"ana": {}, "bo": {"spread_at_four": "spread_at_four = -1"}}.items():
        with window(height=12_000) as page:  # JupyterLab draws only the cells that are in view.
            log_in(page, hub, user)
            settings = json.loads(page.locator("#jupyter-config-data").text_content())
            assert settings["terminalsAvailable"] is False  # As the hub's arguments ask.
            open_alone(page, hub, user, lesson := "lessons/01_covariance.ipynb")
            move_an_explorer(page)
            save(page, lesson)
            kept = (tmp_path / user / "my-course" / lesson).read_text("utf-8")
            assert "cov-still" in kept and "widget-view" not in kept

            with page.expect_response(lambda r: r.request.method == "PUT" and posted.name in r.url):
                with page.expect_file_chooser() as chooser:
                    page.get_by_title("Upload Files").first.click()
                chooser.value.set_files(posted)
            open_alone(page, hub, user, f"lessons/{posted.name}")
            answer(page, posted, user, **wrong)
            save(page, posted.name)
            with page.expect_download() as download:
                menu(page, "File", "Download")
            download.value.save_as(tmp_path / f"in/{user}.ipynb")

    assert run_grade(tmp_path / "in", out=tmp_path / "out").scores() == {"ana": "10", "bo": "8"}
