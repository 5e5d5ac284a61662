"""R's formula syntax as a tree. The text is only ever parsed: no part of it reaches `eval`."""

import difflib
import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.untargeted import NO_TARGET
from hatspace.wording import MINUS

NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
QUOTED = r"`(?:[^`\\]|\\.)*`"
_TOKEN = re.compile(
    rf"(?P<number>{NUMBER}(?![\w.]))|(?P<quoted>{QUOTED})|(?P<name>[\w.]+)|(?P<sign>\*\*|\S)",
    re.DOTALL,
)
_PLAIN_NAME = re.compile(r"[^\W\d_][\w.]*")
_SAME_SIGN = {"**": "^", MINUS: "-"}
_DEEPEST = 40
_CONTEXT = 24


class Token(NamedTuple):
    kind: str
    text: str
    at: int


class Node(NamedTuple):
    """A sum holds all its parts, with each that is subtracted under a `minus`."""

    kind: Literal["name", "number", "dot", "call", "sum", "minus", "()", "*", "/", ":", "^"]
    at: int
    text: str = ""
    parts: tuple[Node, ...] = ()


class Sides(NamedTuple):
    """Of `target ~ features | absorbed`."""

    target: Node
    features: Node
    absorbed: Node | None


def fault(text: str, at: int, problem: str, advice: str = "") -> InputError:
    """
    >>> print(fault("y ~ a + * b", 8, "A name is missing"))
    A name is missing, at character 9: y ~ a + ▸* b
    """
    before = text[:at] if at <= _CONTEXT else f"…{text[at - _CONTEXT : at]}"
    after = text[at:] if len(text) - at <= _CONTEXT else f"{text[at : at + _CONTEXT]}…"
    place = " ".join(f"{before}▸{after}".split())
    if advice:
        return InputError(f"{problem}, at character {at + 1} ({place}). {advice}")
    return InputError(f"{problem}, at character {at + 1}: {place}")


def nearest(name: str, known: Collection[str]) -> str | None:
    """The known name that is spelt most like this one, if any is close."""
    folded = {other.casefold(): other for other in known}
    close = difflib.get_close_matches(name.casefold()[:200], folded, 1, 0.5)
    return folded[close[0]] if close else None


def quoted(name: str) -> str:
    """
    >>> quoted("yrs.service"), quoted("Lot Area")
    ('yrs.service', '`Lot Area`')
    """
    if _PLAIN_NAME.fullmatch(name):
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"


def unquoted(text: str) -> str:
    """The name inside backticks, without its escapes."""
    return re.sub(r"\\([`\\])", r"\1", text[1:-1])


def parse_formula(text: str) -> Sides:
    """Syntax alone: no name is looked up. One that starts with ~ has `NO_TARGET`."""
    parser = _Parser(text)
    if not any(token[:2] == ("sign", "~") for token in parser.tokens):
        raise InputError("A formula has a ~ after its target, as in y ~ a + b.")
    target = Node("name", 0, NO_TARGET) if parser.next[:2] == ("sign", "~") else parser.sum()
    parser.expect("~")
    features = parser.sum()
    absorbed = parser.sum() if parser.accept("|") else None
    parser.expect("")
    return Sides(target, features, absorbed)


def parse_expression(text: str) -> Node:
    """One side of a formula, such as a variable's source."""
    parser = _Parser(text)
    node = parser.sum()
    parser.expect("")
    return node


def names_in(node: Node) -> list[str]:
    """Its columns, each once, in the order in which they appear. Functions are not counted."""
    if node.kind == "name":
        return [node.text]
    return list(dict.fromkeys(name for part in node.parts for name in names_in(part)))


class _Parser:
    """Recursive descent, with a method for each of R's levels of precedence, loosest first."""

    def __init__(self, text: str) -> None:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise InputError(f"A formula has at most {limits.FORMULA_CHARACTERS:,} characters.")
        self.text = text
        self.tokens = [
            Token(str(found.lastgroup), _SAME_SIGN.get(found[0], found[0]), found.start())
            for found in _TOKEN.finditer(text)
        ]
        self.tokens.append(Token("sign", "", len(text)))
        self.place = 0
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def accept(self, *signs: str) -> Token | None:
        """Reads the next token if it is one of these signs."""
        token = self.next
        if token.kind != "sign" or token.text not in signs:
            return None
        self.place += 1
        return token

    def expect(self, sign: str) -> None:
        """Reads this sign, or raises. The empty sign is the end of the text."""
        if self.accept(sign):
            return
        token = self.next
        if token.kind != "sign":
            advice = "A name with spaces goes in backticks, as in `Lot Area`."
            raise fault(self.text, token.at, "A sign such as + is missing", advice)
        if not token.text:
            raise fault(self.text, token.at, f"A {sign} is missing")
        raise self._stray(token)

    def sum(self) -> Node:
        """a + b - c"""
        self.accept("+")
        parts = [self.product()]
        while sign := self.accept("+", "-"):
            part = self.product()
            parts.append(part if sign.text == "+" else Node("minus", sign.at, parts=(part,)))
        return parts[0] if len(parts) == 1 else Node("sum", parts[0].at, parts=(*parts,))

    def product(self) -> Node:
        """a * b or a / b"""
        depth = self.depth
        node = self.interaction()
        while sign := self.accept("*", "/"):
            self._descend()
            node = Node("*" if sign.text == "*" else "/", sign.at, parts=(node, self.interaction()))
        self.depth = depth
        return node

    def interaction(self) -> Node:
        """a:b"""
        node = self.power()
        while sign := self.accept(":"):
            self._descend()
            node = Node(":", sign.at, parts=(node, self.power()))
        return node

    def power(self) -> Node:
        """a^b or -a"""
        if sign := self.accept("-"):
            self._descend()
            return Node("minus", sign.at, parts=(self.power(),))
        node = self.atom()
        if sign := self.accept("^"):
            self._descend()
            return Node("^", sign.at, parts=(node, self.power()))
        return node

    def atom(self) -> Node:
        """A number, a name, a call, or a sum in brackets."""
        token = self.next
        self.place += 1
        if token.kind == "number":
            return Node("number", token.at, token.text)
        if token.kind == "quoted":
            return Node("name", token.at, unquoted(token.text))
        if token.kind == "name" and self.accept("("):
            return Node("call", token.at, token.text, self._bracketed(several=True))
        if token.kind == "name":
            return Node("dot" if token.text == "." else "name", token.at, token.text)
        if token.text == "(":
            return Node("()", token.at, parts=self._bracketed(several=False))
        if token.text in "~|+*/:^),":
            raise fault(self.text, token.at, "A name is missing")
        raise self._stray(token)

    def _bracketed(self, several: bool) -> tuple[Node, ...]:
        self._descend()
        parts = [self.sum()]
        while several and self.accept(","):
            parts.append(self.sum())
        self.expect(")")
        self.depth -= 1
        return (*parts,)

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise fault(self.text, self.next.at, f"This is nested more than {_DEEPEST} deep")

    def _stray(self, token: Token) -> InputError:
        if token.text == "`":
            return fault(self.text, token.at, "This backtick is never closed")
        advice = "" if token.text in "~|()," else "If it is part of a name, put that in backticks."
        return fault(self.text, token.at, f"A formula cannot have {token.text!r} here", advice)
