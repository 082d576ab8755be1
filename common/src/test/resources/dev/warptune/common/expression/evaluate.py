"""Prints what Python makes of each line of standard input, in the form that PythonAgreementTest compares."""

import math
import sys
import warnings

NAMES = {
    "n": 4096,
    "x": -7,
    "half": 0.5,
    "word": "shared",
    "ceil": math.ceil,
    "floor": math.floor,
    "sqrt": math.sqrt,
    "log2": math.log2,
    "ceil_div": lambda a, b: int(-(-a // b)),
}


def show(value):
    if isinstance(value, (list, tuple, range)):
        return " ".join([type(value).__name__, *map(show, value), "end"])
    if isinstance(value, float):
        return "float:" + repr(value).replace("inf", "Infinity").replace("nan", "NaN")
    return repr(value)


warnings.simplefilter("ignore")
for line in sys.stdin:
    try:
        print(show(eval(line, dict(NAMES))))
    except (ArithmeticError, LookupError, NameError, SyntaxError, TypeError, ValueError):
        print("error")
