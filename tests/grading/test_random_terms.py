"""Random terms, against a plain model of what each student should have, and of Canvas."""

import csv
import json
import random
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from classroom import (
    add_marks,
    assigned,
    checked,
    download,
    edit,
    everything,
    run_grade,
    save,
    scoring,
    spreadsheet,
)

from covcourse.authoring import composition, sheets
from covcourse.grading.marking import notebooks as marking

# Two have one name, so a late file of theirs goes by the login.
CLASS = {101: "Li, Ana", 102: "Li, Ana", 103: "Ek, Bo", 104: "Müller, Zoë"}
# The public sheet, and two assignments on it. Each has its column, and its name in the results.
COLUMNS = {"public": "Sheet 01 (1)", "01-a": "Homework (2)", "01-b": "Retake (3)"}
COLUMNS |= {"week3-a": "Third (5)", "week4-a": "Fourth (6)", "week3-b": "Third again (7)"}
# These ask different things under one name. The retake was made by editing week3.toml.
PROMPTS = {"week3-a": "How many?", "week4-a": "How many? Count.", "week3-b": "How many now?"}
OTHER = "Essay (4)"
LOSSES = {
    10: {},
    9: {"yield_covariance": "yield_covariance = 123"},
    8: {"spread_at_four": "spread_at_four = 123"},
}


def key_text(homework, answer):
    prompt = PROMPTS[homework]
    return f"[[own]]\nname = 'question1'\npoints = 10\nprompt = '{prompt}'\nanswer = {answer}"


@cache
def work(homework, points):
    """A checked notebook. In an assignment, those with fewer points are checked later.

    For an own question, `points` is the student's answer.
    """
    if homework == "public":
        return json.loads(scoring(points))
    if points < 10:
        work(homework, points + 1)
    if homework in PROMPTS:
        posted = json.dumps(sheets.composed(composition.parse(key_text(homework, 0)), homework))
        sheet = json.loads(posted.replace('id = \\"\\"', 'id = \\"x\\"'))
        return checked(edit(sheet, "question1", f"question1 = {points}"))
    return checked(assigned("x", assignment=homework, **LOSSES[points]))


class Term:
    """What the instructor has done, and what follows from it by the documented rules."""

    def __init__(self, folder, seed, monkeypatch):
        self.folder, self.out, self.rng = folder, folder / "out", random.Random(seed)
        self.monkeypatch, self.count = monkeypatch, 0
        self.files = {}  # By name: the student, the homework and the points.
        self.withdrawn, self.marks, self.names, self.commands = set(), {}, {}, []
        self.canvas = {(id_, c): "" for id_ in CLASS for c in [*COLUMNS.values(), OTHER]}
        self.typed = {}  # What the instructor typed into Canvas.
        self.answers = dict(zip(PROMPTS, LOSSES, strict=True))

    def deserved(self, student, homework):
        if (student, homework) in self.marks:
            return self.marks[student, homework]
        live = (found for name, found in self.files.items() if name not in self.withdrawn)
        scores = [points for *whose, points in live if whose == [student, homework]]
        if scores and homework in PROMPTS:
            return 10 if min(scores) == self.answers[homework] else 0
        return (max if homework == "public" else min)(scores, default=None)

    def notebook(self, name, student, homework):
        points = self.rng.choice(list(LOSSES))
        self.files[name] = (student, homework, points)
        return work(homework, points) | {"metadata": {"saved": name}}

    def hand_in(self):
        homework = self.rng.choice(list(COLUMNS))
        files = {}
        for id_ in self.rng.sample(list(CLASS), self.rng.randint(2, 4)):
            squashed = CLASS[id_].lower().replace(", ", "")
            name = f"{squashed}_{id_}_{900 + self.count}_x.ipynb"
            files[name] = self.notebook(name, id_, homework)
        words = [download(self.folder / f"{self.count}.zip", files), *self.export()]
        self.commands.append(words[:1])
        if homework not in self.names:
            stem, _, tag = homework.rpartition("-")
            stem = stem if homework in PROMPTS else "01_covariance"
            self.names[homework] = f"{stem}-{tag}" if stem in self.names.values() else stem
            words += ["--column", COLUMNS[homework]]
            if homework not in PROMPTS:
                return self.run(*words, "--assignment", homework)
        if homework in PROMPTS:
            self.carelessly(homework, *words)
            words += self.key(homework)
        elif homework == "public":
            words += ["--sheet", "01"]
        self.run(*words)

    def late(self):
        id_, homework = self.rng.choice(list(CLASS)), self.rng.choice(list(self.names))
        who = self.rng.choice([f"u{id_}", id_, *[CLASS[id_]] * (id_ > 102)])
        name = f"{who} ({self.count}).ipynb"
        self.commands.append([save(self.folder / name, self.notebook(name, id_, homework))])
        self.carelessly(homework, *self.commands[-1])
        self.run(*self.commands[-1])

    def key(self, homework):
        path = self.folder / f"{homework.partition('-')[0]}.toml"
        return ["--assignment", save(path, key_text(homework, self.answers[homework]).encode())]

    def edit_a_key(self):
        """Its homework may have no download yet, or none that still counts."""
        homework = self.rng.choice(list(PROMPTS))
        old, self.answers[homework] = self.answers[homework], self.rng.choice(list(LOSSES))
        if not self.is_accepted(*self.key(homework)):
            assert all(self.deserved(id_, homework) is None for id_ in CLASS) or self.withdrawn
            self.answers[homework] = old

    def carelessly(self, homework, *words):
        """Leave out --assignment, or give another homework's file or name."""
        key = self.key(self.rng.choice([other for other in PROMPTS if other != homework]))
        names = [["--assignment", name] for other, name in self.names.items() if other != homework]
        self.is_accepted(*words, *self.rng.choice([[], key, key, *names[-1:]]))

    def is_accepted(self, *words):
        """A run gives the right scores, or refuses and changes nothing."""
        before, outcome = everything(self.out), run_grade(*words, "--no-run", out=self.out)
        if outcome.status == 0:
            self.compare(outcome)
        else:
            assert everything(self.out) == before
        return outcome.status == 0

    def repeat(self):
        release = str(self.rng.randrange(2))
        self.monkeypatch.setattr(marking, "release", lambda: release)
        self.run(*self.rng.choice([[], self.export(), *self.commands]))

    def withdraw(self):
        name = self.rng.choice(list(self.files))
        self.withdrawn ^= {name}
        self.run("--withdraw" if name in self.withdrawn else "--restore", name)

    def mark(self):
        key = self.rng.choice(list(CLASS)), self.rng.choice(list(self.names))
        if key not in self.marks:
            self.marks[key] = self.rng.choice([0, 2, 4.5])
            add_marks(self.out, [f"u{key[0]}", self.names[key[1]], "", self.marks[key], ""])
        self.run()

    def type_into_canvas(self):
        cell = self.rng.choice(list(self.canvas))
        self.canvas[cell] = self.typed[cell] = "EX"
        if cell[1] != OTHER:  # Only a new export can tell us of it.
            self.run(*self.export())

    def export(self):
        columns = [*COLUMNS.values(), OTHER]
        rows = [["Student", "ID", "SIS Login ID", "Section", *columns]]
        rows.append(["Points Possible", "", "", "", *["10"] * len(columns)])
        for id_, name in CLASS.items():
            rows.append([name, id_, f"u{id_}", "A", *(self.canvas[id_, c] for c in columns)])
        return ["--gradebook", save(self.folder / "export.csv", spreadsheet(rows))]

    def run(self, *words):
        """Grade, perhaps after a try that was stopped at some step."""
        typed = (self.out / "marks.csv").read_bytes() if self.out.exists() else b""
        if self.rng.random() < 0.5:
            self.stop_during(words)
        outcome = run_grade(*words, "--no-run", out=self.out)
        assert outcome.status == 0, outcome.said
        assert (self.out / "marks.csv").read_bytes().startswith(typed)
        self.compare(outcome)

    def stop_during(self, words):
        steps = iter(range(self.rng.randint(0, 24)))
        fault = self.rng.choice([KeyboardInterrupt, OSError])

        def failing(function):
            def step(*arguments, **named):
                if next(steps, None) is None:
                    raise fault
                return function(*arguments, **named)

            return step

        with self.monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            for name in ("write_bytes", "replace", "unlink"):
                patch.setattr(Path, name, failing(getattr(Path, name)))
            patch.setattr(marking, "marks", failing(marking.marks))
            run_grade(*words, "--no-run", out=self.out)

    def compare(self, outcome):
        for homework, name in self.names.items():
            deserved = {id_: self.deserved(id_, homework) for id_ in CLASS}
            deserved = {id_: score for id_, score in deserved.items() if score is not None}
            found = [float(score) for score in outcome.scores(name).values()]
            assert sorted(found) == sorted(deserved.values())
            column = COLUMNS[homework]
            free = {id_: s for id_, s in deserved.items() if (id_, column) not in self.typed}
            assert outcome.entered(column) == free
        kept = {row["file"]: self.out / row["kept_as"] for row in outcome.rows("files")}
        assert kept.keys() == self.files.keys()
        assert all(json.loads(kept[n].read_bytes())["metadata"]["saved"] == n for n in kept)

    def upload(self):
        """Canvas sets every cell of an upload, and clears a grade for an empty one."""
        for path in self.out.glob("gradebook*.csv"):
            for row in list(csv.DictReader(path.read_text("utf-8").splitlines()))[1:]:
                for column in row.keys() & {*COLUMNS.values(), OTHER}:
                    assert row[column]
                    self.canvas[int(row["ID"]), column] = row[column]
        assert self.typed.items() <= self.canvas.items()


@pytest.mark.parametrize("seed", range(12))
def test_each_student_has_what_they_should_after_every_step(tmp_path, monkeypatch, seed):
    term = Term(tmp_path, seed, monkeypatch)
    steps = [term.hand_in, term.late, term.repeat, term.withdraw, term.mark, term.type_into_canvas]
    term.hand_in()
    for term.count in range(1, 20):
        term.rng.choice([*steps, term.edit_a_key, term.hand_in, term.upload, term.upload])()
