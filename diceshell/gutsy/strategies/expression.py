"""Reads and evaluates a rule such as `turn >= 20 + (rival - own) / 4`. Python never runs it.

Python's own parser makes the tree. The tree is then checked against a short list of what is
allowed, and evaluated here, on arrays that hold many positions at once.
"""

import ast
import warnings
from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike, NDArray

from diceshell.common.errors import DiceError, closest_match, join_words, quoted
from diceshell.common.limits import MAX_RULE

Numbers = NDArray[np.float64]
Mask = NDArray[np.bool_]

VARIABLES = ("turn", "own", "rival", "goal")
_LARGEST_NUMBER = 10**15
_DEEPEST_NESTING = 250
_OPERATORS: dict[type, Callable[..., Numbers | Mask]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Not: np.logical_not,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
_FUNCTIONS: dict[str, Callable[..., Numbers]] = {
    "min": np.minimum,
    "max": np.maximum,
    "abs": np.abs,
}
_ALLOWED = "numbers, + - * / // %, comparisons, and, or, not, if ... else, min, max and abs"


class Expression:
    """A checked rule. Evaluating it gives an answer for many positions at once."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_RULE:
            raise DiceError(f"a rule has at most {MAX_RULE} characters; this one has {len(text):,}")
        self.text = " ".join(text.split())
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(self.text, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            place = getattr(error, "offset", 0) or len(self.text) + 1
            rest = self.text[place - 1 :]
            where = f"at character {place}, {quoted(rest)}" if rest else "at its end"
            raise DiceError(f"the rule cannot be read {where}; an example is turn >= 20") from None
        self._check(self._tree, depth=0)
        self._check_true_or_false(self._tree)

    def _error(self, node: ast.expr, problem: str) -> DiceError:
        """Build an error that points at a part of the rule."""
        # The parser counts bytes of UTF-8, but people count characters.
        text_before = self.text.encode()[: node.col_offset].decode()
        place = len(text_before) + 1
        part = quoted(ast.get_source_segment(self.text, node) or "")
        return DiceError(f"at character {place} of the rule, {part} {problem}")

    def _check(self, node: ast.expr, depth: int) -> None:
        """Refuse anything that is not on the list of what is allowed."""
        parts: list[ast.expr]
        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) <= _LARGEST_NUMBER:
                parts = []
            case ast.Name(id=name):
                if name not in VARIABLES:
                    guess = closest_match(name, VARIABLES)
                    advice = f"did you mean {guess}?" if guess else f"use {join_words(VARIABLES)}"
                    raise self._error(node, f"is unknown; {advice}")
                parts = []
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                parts = [operand]
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                parts = [left, right]
            case ast.Compare(left, ops, others) if all(type(op) in _OPERATORS for op in ops):
                parts = [left, *others]
            case ast.BoolOp(_, values):
                parts = values
            case ast.IfExp(test, body, orelse):
                parts = [test, body, orelse]
            case ast.Call(ast.Name(id=name), parts, []) if name in _FUNCTIONS:
                if name == "abs" and len(parts) != 1:
                    raise self._error(node, "needs one number")
                if name != "abs" and len(parts) < 2:
                    raise self._error(node, "needs two numbers or more")
            case _:
                raise self._error(node, f"is not allowed; a rule may use {_ALLOWED}")
        if depth > _DEEPEST_NESTING:
            raise self._error(node, "is nested too deeply")
        for part in parts:
            self._check(part, depth + 1)

    def _check_true_or_false(self, node: ast.expr) -> None:
        """Refuse a rule whose answer could be a number."""
        match node:
            case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Constant(value=bool()):
                pass
            case ast.BoolOp(values=parts):
                for part in parts:
                    self._check_true_or_false(part)
            case ast.IfExp(_, body, orelse):
                self._check_true_or_false(body)
                self._check_true_or_false(orelse)
            case _:
                raise self._error(
                    node, "is a number, not true or false; compare it, as in turn >= 20"
                )

    def evaluate(self, variables: Mapping[str, Numbers], asked: Mask) -> Mask:
        """Return the rule's answers. Only where it is `asked` does a division by zero count."""
        with np.errstate(all="ignore"):
            answers: Mask = np.not_equal(self._value(self._tree, variables, asked), 0)
        return answers

    def _value(self, node: ast.expr, variables: Mapping[str, Numbers], asked: Mask) -> ArrayLike:
        """Evaluate a part as Python would, with true as 1.

        Arrays cannot skip a part, as `own > 0 and turn / own > 2` skips its division. So every
        part is evaluated everywhere, and `asked` marks the positions where Python would reach it.
        """

        def value(part: ast.expr, where: Mask = asked) -> Numbers:
            return np.asarray(self._value(part, variables, where), float)

        match node:
            case ast.Constant(int() | float() as number):
                return number
            case ast.Name(name):
                return variables[name]
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](value(operand))
            case ast.BinOp(left, op, right):
                first = value(left)
                second = value(right)
                if isinstance(op, ast.Div | ast.FloorDiv | ast.Mod):
                    self._refuse_zero(node, variables, asked & (second == 0))
                return _OPERATORS[type(op)](first, second)
            case ast.Compare(left, ops, others):
                # `a < b < c` means `a < b and b < c`.
                true_so_far: Mask = np.array(True)
                first = value(left)
                for comparison, other in zip(ops, others, strict=True):
                    second = value(other, asked & true_so_far)
                    is_true = _OPERATORS[type(comparison)](first, second)
                    true_so_far = np.logical_and(true_so_far, is_true)
                    first = second
                return true_so_far
            case ast.BoolOp(joiner, [opening, *others]):
                # `and` goes on to its next part after a true one, and `or` after a false one.
                result = value(opening)
                for other in others:
                    goes_on = result != 0 if isinstance(joiner, ast.And) else result == 0
                    result = np.where(goes_on, value(other, asked & goes_on), result)
                return result
            case ast.IfExp(test, body, orelse):
                chosen = value(test) != 0
                return np.where(chosen, value(body, asked & chosen), value(orelse, asked & ~chosen))
            case ast.Call(ast.Name(name), parts):
                function = _FUNCTIONS[name]
                numbers = [value(part) for part in parts]
                return function(*numbers) if name == "abs" else reduce(function, numbers)
        raise AssertionError("_check lets nothing else through")

    def _refuse_zero(self, node: ast.expr, variables: Mapping[str, Numbers], is_zero: Mask) -> None:
        """Raise an error that names the first position in which a divisor is zero."""
        if is_zero.any():
            place = np.unravel_index(is_zero.argmax(), is_zero.shape)
            facts = (
                f"{name} is {np.broadcast_to(variables[name], is_zero.shape)[place]:g}"
                for name in VARIABLES
            )
            raise self._error(node, f"divides by zero when {join_words(facts, 'and')}")
