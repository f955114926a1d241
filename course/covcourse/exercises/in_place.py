"""Find the names whose values a statement may change without assigning to them.

Records hold a digest that rests on these rules, so a change here makes saved checks stale.
"""

import ast
from collections.abc import Iterator, Sequence

_METHODS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse"),
    *("update", "setdefault", "popitem", "add", "discard", "fill", "resize", "put", "partition"),
}
_ON_FIRST_ARGUMENT = {"fill_diagonal", "copyto", "put", "putmask", "place", "shuffle", "at"}
_ONLY_LOOK = {
    *("print", "display", "len", "type", "list", "float"),
    *("round", "abs", "sum", "min", "max"),
}


def changed_by(statements: Sequence[ast.stmt]) -> list[frozenset[str]]:
    """Return what each statement of a cell may change."""
    reaches: dict[str, set[str]] = {}  # For an alias or a helper, what changes along with it.
    found = []
    for statement in statements:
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
