"""What the docs and the help pages show."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from designs import SLEEP
from numpy.testing import assert_allclose
from scipy import stats

import covprior as cp
from covprior import plots
from covprior.toolkit.models import families

ROOT = Path(__file__).parents[2]


def python_blocks(text):
    return re.findall(r"```python\n(.*?)```", text, re.S)


def public_callables():
    for module in (cp, plots):
        for name in module.__all__:
            found = getattr(module, name)
            if inspect.isfunction(found):
                yield name, found
            elif inspect.isclass(found):
                for method, function in inspect.getmembers(found, inspect.isroutine):
                    own = str(getattr(function, "__module__", "")).startswith("covprior")
                    if own and (method == "__init__" or not method.startswith("_")):
                        yield f"{name}.{method}", function


def test_every_public_signature_is_readable():
    signatures = {name: str(inspect.signature(one)) for name, one in public_callables()}
    assert len(signatures) > 80
    assert not [name for name, text in signatures.items() if len(text) > 400 or "numpy." in text]


def test_the_example_family_works_everywhere(monkeypatch):
    section = (ROOT / "CONTRIBUTING.md").read_text("utf-8").partition("## Add a family")[2]
    exec(python_blocks(section)[0], namespace := dict(vars(families)))
    monkeypatch.setitem(families.FAMILIES, "student", namespace["STUDENT"])
    given = {"family": "student", "beta": {"Intercept": 300}, "sigma": 20, "nu": 4}
    y = cp.prior_predictive(cp.Model("reaction ~ 1", SLEEP, **given), n=200, rng=0).y
    assert_allclose(np.quantile(y, 0.99), stats.t(4, 300, 20).ppf(0.99), rtol=0.01)
    model = cp.Model.from_brms("bf(reaction ~ (1 | subject), sigma ~ 1)", SLEEP, family="student")
    assert "nu" in model.defaults and "Student t mixed model" in model.methods()
    assert "b_Intercept" in cp.audit(model, plausible=(250, 350), n=200).findings()
    for target, text in {"stan": "student_t(nu", "brms": "student()", "pymc": "nu=nu"}.items():
        assert text in cp.export(model, target)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/models.md"])
def test_the_examples_run(page, capsys):
    namespace = {}
    for block in python_blocks((ROOT / page).read_text("utf-8")):
        exec(block, namespace)
    printed = " ".join(capsys.readouterr().out.split())
    for shown in re.findall(r"```text\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S):
        assert " ".join(shown.split()) in printed


RELEASED = (ROOT / "tests/library/released.md").read_text("utf-8").split("\n## ")[1:]


@pytest.mark.parametrize("page", RELEASED, ids=lambda page: page.partition("\n")[0])
def test_the_examples_of_earlier_releases_still_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert python_blocks(page)
    exec("\n".join(python_blocks(page)), {})
