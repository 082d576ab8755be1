"""Turns a script's strings and functions of the parameters into the engine's expressions."""

import ast
import functools
import inspect
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .errors import RefusedError
from .space import Space

_SHARED_SYNTAX = (
    *(ast.Expression, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Load, ast.boolop, ast.unaryop),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.LShift, ast.RShift, ast.BitAnd),
    *(ast.BitOr, ast.BitXor, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)
# The engine's limits are 10,000 characters for an expression, and 512 bits for an integer.
_MOST_CHARACTERS = 9000
_WORD_BITS = 256
_CONSTRAINT_BITS = 64 * _WORD_BITS


@functools.cache
def _compiled(text: str) -> Any:
    return compile(text.strip(), text, "eval")


def evaluate(given: Any, params: Mapping[str, Any]) -> Any:
    """The value of a number, a string or a function, for these parameters."""
    if isinstance(given, str):
        code = _compiled(given)
        words = {word: params[word] for word in re.findall(r"\w+", given) if word in params}
        return eval(code, {"np": np, "math": math, **words})
    return given(params) if callable(given) else given


def _translated(text: str, space: Space) -> str | None:
    """The string under the engine's names, if it is plain arithmetic on integer parameters."""
    tree = ast.parse(text.strip(), mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in space.parameters and space.parameters[node.id].integers:
            node.id = space.parameters[node.id].engine_name
        elif not (
            isinstance(node, _SHARED_SYNTAX) or isinstance(node, ast.Constant) and type(node.value) in (int, float)
        ):
            return None
    return ast.unparse(tree)


def number(given: Any, space: Space, option: str) -> str:
    """An expression for a number, a string or a function. As in Kernel Tuner, a string's value is truncated."""
    if isinstance(given, str) and (text := _translated(given, space)):
        return text if text.isidentifier() else f"int({text})"
    table = space.tabulate(lambda params: value(given, params), option)
    # A dimension of 0 cannot be launched, so a variant for which the function fails is reported as failed.
    cells = [0 if isinstance(cell, Exception) else cell for cell in table.cells]
    if len(set(cells)) == 1:
        return repr(cells[0])
    text = f"[{','.join(map(repr, cells))}][{table.index()}]"
    if len(text) > _MOST_CHARACTERS:
        raise RefusedError(option, f"the function has {len(cells)} cases, which is too many; write it as a string")
    return text


def value(given: Any, params: Mapping[str, Any]) -> int | float:
    """What the expression from `number` gives for these parameters."""
    found = evaluate(given, params)
    return int(found) if isinstance(given, str) or found == int(found) else float(found)


def constraints(restrictions: Any, space: Space) -> list[str]:
    if restrictions is None:
        return []
    found: list[str] = []
    tests: list[Callable[[Any], Any]] = []
    for each in restrictions if isinstance(restrictions, list | tuple) else [restrictions]:
        if isinstance(each, str):
            tests.append(functools.partial(evaluate, each))
        elif callable(each) and not hasattr(each, "forwardCheck"):
            tests.append(_taking_params(each, space))
        else:
            raise RefusedError(f"restrictions with a {type(each).__name__}", "give a string or a function")
        text = isinstance(each, str) and _translated(each, space)
        found += [text] if text else _tabulated(functools.partial(_allows, tests[-1], tests[:-1]), space)
    return found


def _allows(test: Callable[[Any], Any], earlier: list[Callable[[Any], Any]], params: Any) -> bool:
    """A restriction may fail for what an earlier one excludes."""
    try:
        return bool(test(params))
    except Exception:
        if all(each(params) for each in earlier):
            raise
        return False


def _taking_params(function: Callable[..., Any], space: Space) -> Callable[[Any], Any]:
    """A restriction takes some parameters by name, or one dict, or all the values in order."""
    formals = inspect.signature(function).parameters
    kinds = {formal.kind for formal in formals.values()}
    required = [name for name, formal in formals.items() if formal.default is formal.empty]
    if inspect.Parameter.VAR_KEYWORD in kinds:
        return lambda params: function(**params)
    if all(name in space.parameters for name in required):
        return lambda params: function(**{name: params[name] for name in formals if name in params})
    if len(required) == 1 and inspect.Parameter.VAR_POSITIONAL not in kinds:
        return function
    return lambda params: function(*params.values())


def _tabulated(allows: Callable[[Any], bool], space: Space) -> list[str]:
    """Constraints that look each variant up in a table of bits."""
    table = space.tabulate(allows, "restrictions")
    for cell in table.cells:
        # A later restriction may be what excludes a divisor of zero.
        if isinstance(cell, Exception) and not isinstance(cell, ZeroDivisionError):
            raise cell
    found = []
    for start in range(0, len(table.cells), _CONSTRAINT_BITS):
        part = table.cells[start : start + _CONSTRAINT_BITS]
        words = [
            sum((cell is True) << bit for bit, cell in enumerate(part[at : at + _WORD_BITS]))
            for at in range(0, len(part), _WORD_BITS)
        ]
        found.append(
            f"all(not 0 <= kt_at < {len(part)} or {words}[kt_at // {_WORD_BITS}] >> kt_at % {_WORD_BITS} & 1"
            f" for kt_at in [{table.index()} - {start}])"
        )
    return found
