"""The manual's route, with its fits made afresh."""

import subprocess

import pytest
from route import STEPS, blocks, follow


@pytest.fixture
def names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return follow(STEPS[:5], {})


def test_with_brms(names):
    [lines] = blocks(STEPS[4], "r")
    subprocess.run(["Rscript", "-e", 'options(brms.backend = "cmdstanr")\n' + lines], check=True)
    paragraph = follow(STEPS[5:], names)["report"].paragraph()
    assert "Incomplete" not in paragraph and "excluded zero under every prior" in paragraph


def test_with_bambi(names, capsys):
    follow(["Bambi"], names)
    [row] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("b_day")]
    assert "?" not in row and 10.5 < float(row.split()[1]) < 12  # Least squares gives 11.7.
