"""R text as a syntax tree: parsed and never run, and written again as R and brms spell it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeGuard

MAX_TEXT = 20_000
MAX_DEPTH = 100
_MAX_NODES = 100_000
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
    | (?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?L?)
    | (?P<name>`[^`\n]+`|(?:[^\W\d]|\.)[\w.]*)
    | (?P<symbol>\|[|>]|&&|:::?|<?<-|->|[<>=!]=|\*\*|%[^%\n]*%|\S)""",
    re.VERBOSE | re.DOTALL,
)
# How tightly each operator holds, as in R's help page on Syntax.
_LEVELS = ["= <-", "~", "| ||", "& &&", "", "< > <= >= == !=", "+ -", "* /", "%", ":", "", "^"]
BINARY = {symbol: k for k, level in enumerate(_LEVELS, 1) for symbol in level.split()}
_UNARY = {"~": BINARY["~"], "!": BINARY["&"] + 1, "+": BINARY[":"] + 1, "-": BINARY[":"] + 1}
_ESCAPES = {"n": "\n", "t": "\t"}
_PROGRAM_WORDS = ("function", "\\", "if", "for", "while")  # Each comes before a bracket.
_PROGRAM_SIGNS = ("{", "[", "$", "|>", "->", "<<-", "@")
_PRINTED_BY = {
    "the formula": "print(formula, showEnv = FALSE)",
    "the family": "print(family)",
    "the prior": 'as.call(c(quote(set_prior), prior[names(prior) != "source"]))',
}
_DROPPED = " ()[],\"'?`"
_SPELLED = {"+": "P", "-": "M", "*": "MU", "/": "D", "^": "E", "=": "EQ", "$": "USD"}
_PLAIN_NAME = re.compile(r"(?:[^\W\d]|\.)[\w.]*")


class NotSimulated(ValueError):
    """Valid brms that we have no simulation for. `from_brms` then reads the covariances alone."""


@dataclass(frozen=True)
class Name:
    """A name, and the expression that an earlier line assigned to it, if any."""

    id: str
    bound: "Node | None" = field(default=None, compare=False)


@dataclass(frozen=True)
class Number:
    """A number, and how it was typed."""

    value: float
    typed: str = field(default="", compare=False)


@dataclass(frozen=True)
class Text:
    """A string."""

    value: str


@dataclass(frozen=True)
class Call:
    """A function or an operator, "(" among them, on its arguments. A sum may have many."""

    function: str
    args: tuple["Node", ...]
    named: tuple[tuple[str, "Node"], ...] = ()


Node = Name | Number | Text | Call


def parse(text: str, what: str, earlier: dict[str, Node] | None = None) -> list[Node]:
    """Return each statement of some R code. `earlier` has the names that are already assigned."""
    if not isinstance(text, str):
        raise TypeError(f"{what} must be text, as you would write it in R, not {text!r}.")
    if len(text) > MAX_TEXT:
        raise ValueError(f"{what} has {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
    return list(_Parser(text, what, dict(earlier or {})).statements())


def must_be_run(code: str, what: str) -> ValueError:
    """Return the refusal of code whose value only R could work out."""
    return ValueError(
        f"Cannot read `{code}` in {what.lower()}, since the text is never run. Paste its result "
        f"instead. With your own variable's name in it, this prints that in R:\n"
        f"  {_PRINTED_BY[what.lower()]}"
    )


def is_call(node: Node | None, *functions: str) -> TypeGuard[Call]:
    """Return whether this is a call to one of these functions or operators."""
    return isinstance(node, Call) and node.function in functions


def resolved(node: Node) -> Node:
    """Follow names, assignments and brackets to the expression that they stand for."""
    while True:
        match node:
            case Name(_, bound) if bound is not None:
                node = bound
            case Call("(", (inner,)) | Call("<-", (_, inner)):
                node = inner
            case _:
                return node


def walk(node: Node, follow: bool = False) -> Iterator[Node]:
    """Yield the node and all within it; with `follow`, what its names stand for too."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(_children(node, follow))


def names_in(node: Node) -> tuple[str, ...]:
    """Return the distinct names in an expression, apart from those of functions."""
    return tuple(dict.fromkeys(one.id for one in walk(node) if isinstance(one, Name)))


def _children(node: Node, follow: bool) -> list[Node]:
    if isinstance(node, Call):
        return [*node.args, *(value for _, value in node.named)]
    return [node.bound] if follow and isinstance(node, Name) and node.bound else []


class _Parser:
    """Precedence climbing. A line that starts with an operator continues the one before."""

    def __init__(self, text: str, what: str, assigned: dict[str, Node]) -> None:
        self._text, self._what, self._assigned = text, what, assigned
        self._tokens = [one for one in _TOKEN.finditer(text) if one.lastgroup != "comment"]
        self._at = self._depth = 0
        for k, token in enumerate(self._tokens):
            opens_program = token[0] in _PROGRAM_WORDS and self._peek(k + 1) == "("
            if opens_program or token[0] in _PROGRAM_SIGNS:
                raise must_be_run(self._line_of(token), what)
            if token.lastgroup == "symbol" and not token[0].isascii():
                raise ValueError(
                    f"{what} has the character {token[0]!r}, which R does not read. "
                    "A word processor may have put it there: retype it."
                )

    def statements(self) -> Iterator[Node]:
        while self._peek():
            first, parts = self._tokens[self._at], [self._expression(0)]
            while self._took(",") and self._peek():  # As if pasted from between c( and ).
                parts.append(self._expression(0))
            if not self._took(";") and self._peek() and not self._on_a_new_line():
                raise self._fault()
            node = parts[0] if len(parts) == 1 else Call("c", tuple(parts))
            self._require_small(node)
            if is_call(node, "<-"):
                target, value = node.args
                if not isinstance(target, Name):
                    raise must_be_run(self._line_of(first), self._what)
                self._assigned[target.id] = value
                node = Call("<-", (Name(target.id), value))
            yield node

    def _expression(self, weaker: int) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ValueError(f"{self._what} is nested over {MAX_DEPTH} deep.")
        left = self._operand()
        while True:
            symbol = {"**": "^", "=": "<-"}.get(self._peek(), self._peek())
            power = BINARY.get("%" if symbol.startswith("%") else symbol, 0)
            if power <= weaker:
                break
            self._at += 1
            from_the_right = symbol in ("^", "<-")  # a^b^c is a^(b^c).
            right = self._expression(power - 1 if from_the_right else power)
            if symbol == "+" and is_call(left, "+") and left.args[1:]:
                left = Call("+", (*left.args, right))
            else:
                left = Call(symbol, (left, right))
        self._depth -= 1
        return left

    def _operand(self) -> Node:
        word = self._peek()
        kind = self._tokens[self._at].lastgroup if word else "symbol"
        if kind == "symbol" and word not in ("(", *_UNARY):
            raise self._fault()
        self._at += 1
        if kind == "number":
            return Number(float(word.removesuffix("L")), word)
        if kind == "string":
            return Text(re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), word[1:-1]))
        if word in _UNARY:
            return Call(word, (self._expression(_UNARY[word]),))
        if word == "(":
            inner = self._expression(0)
            self._close()
            return Call("(", (inner,))
        if self._took("::") or self._took(":::"):
            return self._operand()
        name = word.strip("`")
        if self._peek() == "(" and not self._on_a_new_line():
            return self._call(name)
        return Name(name, self._assigned.get(name))

    def _call(self, function: str) -> Call:
        self._at += 1
        args, named = [], []
        while self._peek() != ")":
            if self._peek(1) == "=":
                name = self._peek().strip("`\"'")
                self._at += 2
                named.append((name, self._expression(1)))
            else:
                args.append(self._expression(1))
            if not self._took(","):
                break
        self._close()
        return Call(function, tuple(args), tuple(named))

    def _close(self) -> None:
        if not self._took(")"):
            raise self._fault()

    def _peek(self, ahead: int = 0) -> str:
        at = self._at + ahead
        return self._tokens[at][0] if at < len(self._tokens) else ""

    def _took(self, symbol: str) -> bool:
        if self._peek() != symbol:
            return False
        self._at += 1
        return True

    def _on_a_new_line(self) -> bool:
        return "\n" in self._text[self._tokens[self._at - 1].end() : self._tokens[self._at].start()]

    def _line_of(self, token: re.Match[str]) -> str:
        before = self._text[: token.start()].rpartition("\n")[2]
        after = self._text[token.start() :].partition("\n")[0]
        return (before[-40:] + after[:40]).strip()

    def _require_small(self, node: Node) -> None:
        """Names can stand for expressions that hold names, so a short text can mean a huge tree."""
        level, count = [node], 0
        for _ in range(MAX_DEPTH):
            level = [child for one in level for child in _children(one, follow=True)]
            if (count := count + len(level)) > _MAX_NODES:
                break
        if level:
            raise ValueError(f"{self._what} is nested over {MAX_DEPTH} deep, or is too large.")

    def _fault(self) -> ValueError:
        end = self._tokens[min(self._at, len(self._tokens) - 1)].end()
        advice = "Look for a missing name, comma, +, bracket or quote"
        near = " ".join(self._text[max(0, end - 50) : end].split())
        return ValueError(f"Cannot read {self._what.lower()} at `{near}`. {advice}.")


def deparse(node: Node) -> str:
    """Write a syntax tree as R would print it."""
    match node:
        case Name(name):
            return name if _PLAIN_NAME.fullmatch(name) else f"`{name}`"
        case Number(value):
            return number_text(value)
        case Text(value):
            return quoted(value)
    function, words = node.function, [deparse(one) for one in node.args]
    words += [f"{name} = {deparse(value)}" for name, value in node.named]
    if function == "(":
        return f"({words[0]})"
    if function not in (*BINARY, "!") and not function.startswith("%"):
        return f"{deparse(Name(function))}({', '.join(words)})"
    if len(words) == 1:
        return function + words[0]
    return (function if function in ("/", "^", ":") else f" {function} ").join(words)


def number_text(value: float) -> str:
    """Write a number as R does: in scientific notation where that is shorter."""
    fixed = f"{value:.15g}"
    mantissa, _, exponent = f"{value:.14e}".partition("e")
    scientific = f"{mantissa.rstrip('0').rstrip('.')}e{exponent}"
    return scientific if len(scientific) < len(fixed) else fixed


def brms_name(label: str) -> str:
    """Spell a column of a design matrix as brms does: I(x^2) becomes IxE2."""
    return "".join(_SPELLED.get(letter, letter) for letter in label if letter not in _DROPPED)


def stan_name(text: str) -> str:
    """Spell an outcome or a category as brms does in a parameter's name: log(y_1) is logy1."""
    return "".join(filter(str.isalnum, text))


def quoted(text: str) -> str:
    """Write text as an R string. R reads the same escapes as JSON."""
    return json.dumps(text, ensure_ascii=False)
