"""What holds for every explorer. A new name in `explorers.__all__` is tested with the rest."""

import gc
import itertools
import re
from contextlib import suppress
from functools import cache
from html import unescape

import numpy as np
import pytest

from covcourse import explorers
from covcourse.authoring import notebooks
from covcourse.explorers.core import Explorer, Menu, Refused
from covcourse.material import course_root

every_explorer = pytest.mark.parametrize("name", explorers.__all__)


@cache
def made(name):
    return getattr(explorers, name)()


def opened(name):
    explorer = made(name)
    explorer.set(**explorer.opening)
    return explorer


def ends(control):
    return control.stops if isinstance(control, Menu) else [control.stops[0], control.stops[-1]]


def shown(explorer):
    return explorer.canvas.image().tobytes(), explorer.result.code


def test_no_explorer_is_left_out():
    assert {kind.__name__ for kind in Explorer.__subclasses__()} == set(explorers.__all__)


@every_explorer
def test_each_start_is_on_the_stops(name):
    explorer = made(name)
    assert explorer.tries
    assert len({control.label for control in explorer.controls.values()}) == len(explorer.controls)
    for attempt in explorer.tries:
        start = explorer.start(attempt)
        assert explorer.controls[attempt.move].in_use(start)
        for setting in (start, explorer.opening):
            assert all(value in explorer.controls[key].stops for key, value in setting.items())


@every_explorer
def test_every_control_moves_the_picture(name):
    for key, control in made(name).controls.items():
        explorer, views = opened(name), []
        explorer.set(**{other: wanted[0] for other, wanted in control.when.items()})
        for value in {*ends(control), control.value}:
            with suppress(Refused):
                explorer.set(**{key: value})
                views.append(shown(explorer))
        assert len(set(views)) == len(views) > 1, key


@every_explorer
def test_the_corners_of_the_controls(name):
    explorer = opened(name)
    first, controls = shown(explorer), explorer.controls
    shape = [len(ends(control)) for control in controls.values()]
    corners, seen = np.prod(shape), 0
    for k in np.random.default_rng(0).choice(corners, min(corners, 1000), replace=False):
        places = zip(controls.items(), np.unravel_index(k, shape), strict=True)
        corner = {key: ends(control)[place] for (key, control), place in places}
        with suppress(Refused):
            explorer.set(**corner)
            seen += 1
            assert not re.search(r"\bnan\b|^$", explorer.result.sentence), corner
            picture, bare = explorer.canvas.image(), np.asarray(explorer.canvas._background)
            assert np.any(np.asarray(picture) != bare[..., :3], axis=-1).sum() > 500, corner
        if seen == 40:
            break
    assert seen >= min(corners / 2, 40)
    assert shown(opened(name)) == first  # The same random numbers, and no traces.


@every_explorer
def test_computing_draws_nothing(name):
    explorer = opened(name)
    before = shown(explorer)
    for attempt in explorer.tries:
        explorer.compute(**explorer.start(attempt))
    assert shown(explorer) == before


@every_explorer
def test_moves_leave_nothing_behind(name):
    explorer = opened(name)
    key, control = next(iter(explorer.controls.items()))

    def objects_after(moves):
        for value in itertools.islice(itertools.cycle(ends(control)), moves):
            explorer.set(**{key: value})
            explorer.canvas.image()
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(10)
    assert objects_after(30) - before < 30


@every_explorer
def test_a_saved_lesson_holds_the_things_to_try(name):
    stills = [
        unescape(output.get("data", {}).get("text/html", ""))
        for path in course_root().glob("lessons/*.ipynb")
        for cell in notebooks.read(path).cells
        for output in cell.get("outputs", [])
    ]
    still = next(still for still in stills if f'data-explorer="{name}"' in still)
    for attempt in made(name).tries:
        assert attempt.prompt in still and attempt.notice in still, "Build the lesson again."
