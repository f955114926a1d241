"""Read a cell's code without running it: its statements, and the names that they set."""

import ast
import hashlib
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

MAX_CHARACTERS = 200_000
_FILE = "learners-cell"
_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_WRAPPERS = ("time", "capture", "prun")  # These magics run their code in the notebook's names.
_METHODS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse"),
    *("update", "setdefault", "popitem", "add", "discard", "fill", "resize", "put", "partition"),
}
_ON_FIRST_ARGUMENT = {"fill_diagonal", "copyto", "put", "putmask", "place", "shuffle", "at"}
_ONLY_LOOK = {
    *("print", "display", "len", "type", "list", "float"),
    *("round", "abs", "sum", "min", "max"),
}
warnings.filterwarnings("ignore", module=_FILE)  # Such as those about a "\d" in a string.


class CellStatement(NamedTuple):
    """A statement at the top of a cell, with the names that it sets, alters and reads."""

    node: ast.stmt
    sets: frozenset[str]
    alters: frozenset[str]
    reads: frozenset[str]

    @property
    def imports(self) -> bool:
        """Whether this is an import."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)


@lru_cache(maxsize=256)
def statements(source: str) -> tuple[CellStatement, ...] | None:
    """Return a cell's statements, with magics as calls; None if it is not valid code."""
    if len(source) > MAX_CHARACTERS:
        return None
    try:
        return tuple(map(_statement, _parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError, RuntimeError):
        return None


def as_python(source: str) -> str:
    """Return the code that IPython runs for a cell, and quotes in its tracebacks."""
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(source)


def sets(source: str, name: str) -> bool:
    """Return whether a cell sets the name or, if its code is not valid, was meant to."""
    if name not in source:
        return False
    if (found := statements(source)) is not None:
        return any(name in statement.sets for statement in found)
    pattern = rf"[ \t]*(def +{name}\b|[\w, \t]*\b{name}\b[\w, \t:]*=(?!=))"
    lines = (line[:200] for line in source.splitlines())
    return any(re.match(pattern, line) for line in lines if name in line)


def alters(source: str, name: str) -> bool:
    """Return whether a cell changes the name's value in place, as `name.append(1)` does."""
    return name in source and any(name in changed for changed in _changes(source))


@lru_cache(maxsize=1024)
def fingerprint(source: str, name: str, *, padded: bool = False) -> str:
    """Return a digest of the assignments in this cell that lead to `name`.

    Comments, layout, imports and lines that only look at the answer make no difference, and
    nor does Python's version. Records hold this digest, so it must never change. `padded`
    gives the one that release 5f67c83 saved under Python 3.12.1: see `_fields`.
    """
    found = statements(source) or ()
    leading = _leading([(statement, statement.alters) for statement in found], name)
    # Nothing is seen to lead to a name that comes from `import *` or `%run`.
    return _digest(leading or found, source, padded)


@lru_cache(maxsize=1024)
def steps_digest(cells: tuple[str, ...], name: str) -> str:
    """Return a digest of all that leads to `name` in the cell that sets it and those that alter it.

    Unlike `fingerprint`, this follows changes in place. Records hold it, so it must never change.
    """
    found = [
        pair for cell in cells for pair in zip(statements(cell) or (), _changes(cell), strict=True)
    ]
    return _digest(_leading(found, name), "")


def is_past(source: str, name: str, line: int | None) -> bool:
    """Return whether a line is known to lie below the last assignment to `name` in a cell.

    Lines count as in a traceback, where blank ones at the top or after `%%time` are dropped.
    """
    counted = re.sub(r"\A(?:\s*\n)?(%%.*\n)?(?:\s*\n)?", r"\1", source)
    found = [(statement, statement.alters) for statement in statements(counted) or ()]
    leading = _leading(found, name)
    return bool(line and leading and line > (leading[0].node.end_lineno or line))


@lru_cache(maxsize=256)
def _changes(source: str) -> list[frozenset[str]]:
    """Return the names whose values each statement may change without assigning to them.

    Records hold a digest that rests on these rules, so a change here makes saved checks stale.
    """
    reaches: dict[str, set[str]] = {}  # For an alias or a helper, what changes along with it.
    found = []
    for statement in (one.node for one in statements(source) or ()):
        if isinstance(statement, ast.FunctionDef):
            reaches[statement.name] = set(_targets(statement, reaches)) - _own_names(statement)
            found.append(frozenset[str]())
            continue
        for node in ast.walk(statement):
            match node:
                case ast.Assign([ast.Name(alias)], value) | ast.For(ast.Name(alias), value):
                    reaches[alias] = _with_reach(value, reaches)
        found.append(frozenset(_targets(statement, reaches)))
    return found


def _leading(found: list[tuple[CellStatement, frozenset[str]]], name: str) -> list[CellStatement]:
    """Given each statement and what it alters, return those that lead to `name`, last first."""
    needed, leading = {name}, []
    for statement, altered in reversed(found):
        if name in statement.sets or (
            needed & (statement.sets | altered) and not statement.imports
        ):
            leading.append(statement)
            needed |= statement.reads
    return leading


def _digest(found: Sequence[CellStatement], otherwise: str, padded: bool = False) -> str:
    try:
        shape = json.dumps([_shape(statement.node, padded) for statement in found] or otherwise)
    except (RecursionError, ValueError):
        shape = json.dumps(otherwise)
    return hashlib.sha256(shape.encode()).hexdigest()[:16]


def _parse(source: str) -> Iterator[ast.stmt]:
    try:
        tree = ast.parse(source, _FILE)
    except SyntaxError:
        tree = ast.parse(as_python(source), _FILE)
    for node in tree.body:
        match node:
            case ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                    [ast.Constant(magic), *_, ast.Constant(str(code))],
                )
            ) if magic in _WRAPPERS:
                yield from _parse(code)
            case _:
                yield node


def _statement(node: ast.stmt) -> CellStatement:
    everything = list(ast.walk(node))
    reads = {n.id for n in everything if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    alters = {
        n.value.id
        for n in everything
        if isinstance(n, ast.Subscript | ast.Attribute)
        and isinstance(n.ctx, ast.Store)
        and isinstance(n.value, ast.Name)
    }
    if isinstance(node, ast.FunctionDef):
        alters = set()
    return CellStatement(node, frozenset(_bound(node)), frozenset(alters), frozenset(reads))


def _bound(node: ast.AST) -> Iterator[str]:
    """The names that a statement sets in the notebook itself, not inside a function."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)


def _shape(node: Any, padded: bool) -> Any:
    """A syntax tree as lists. Empty fields are left out, since new Pythons add some."""
    if isinstance(node, list):
        return [_shape(item, padded) for item in node]
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = _fields(node, padded).items()
    shapes = {key: _shape(value, padded) for key, value in fields if value not in (None, [])}
    return [type(node).__name__, sorted(shapes.items())]


def _fields(node: ast.AST, padded: bool) -> dict[str, Any]:
    """Python 3.12.1 ends the format in f"{x:>{w}}" with an empty text, and others do not."""
    fields = dict(ast.iter_fields(node))
    if isinstance(spec := fields.get("format_spec"), ast.JoinedStr):
        parts = [p for p in spec.values if not (isinstance(p, ast.Constant) and p.value == "")]
        if padded and parts and isinstance(parts[-1], ast.FormattedValue):
            parts.append(ast.Constant(""))
        fields["format_spec"] = ast.JoinedStr(parts)
    return fields


def _targets(statement: ast.stmt, reaches: dict[str, set[str]]) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                yield from _with_reach(node, reaches)
            case ast.AugAssign(ast.Name(name)):
                yield from reaches.get(name, ())
            case ast.keyword("out", value):
                yield from _with_reach(value, reaches)
            case ast.Call(ast.Attribute(owner, method), arguments):
                if method in _METHODS and getattr(owner, "id", "") not in ("np", "numpy"):
                    yield from _with_reach(owner, reaches)
                if method in _ON_FIRST_ARGUMENT and arguments:
                    yield from _with_reach(arguments[0], reaches)
            case ast.Expr(ast.Call(ast.Name(helper), arguments)) if helper not in _ONLY_LOOK:
                yield from reaches.get(helper, ())
                for argument in arguments:
                    yield from _with_reach(argument, reaches)


def _with_reach(node: ast.expr, reaches: dict[str, set[str]]) -> set[str]:
    """The `a` of `a[0].b`, and whatever `a` is another name for."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id, *reaches.get(node.id, ())} if isinstance(node, ast.Name) else set()


def _own_names(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {node.arg for node in nodes if isinstance(node, ast.arg)}
