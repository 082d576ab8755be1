"""Writes the files that the engine compiles: the script's source, behind the macros that Kernel Tuner defines."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError
from .source import CUDA, OPENCL, C, Texts
from .space import Space

UNROLL = "loop_unroll_factor"
# Kernel Tuner compiles C as C++. In C, `auto x` would silently be an int, and so would `abs` of a float.
_NOT_AS_IN_CPP = ("-Werror=implicit-int", "-Werror=absolute-value")
_LINKAGE = re.compile(r"""extern\s*"C"(\s*\{)?|//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'\\?.'|[{}]""", re.DOTALL)


class Program:
    """`kernel` is the campaign's key of that name, and `files` are its sources."""

    def __init__(
        self, name: str, texts: Texts, language: str, space: Space, macros: Mapping[str, Any], options: Sequence[str]
    ) -> None:
        self._space = space
        self._language = language
        self._lines = ["#include <stdbool.h>"] if language == C else []
        self._constants: list[str] = []
        self.files: dict[str, str] = {}
        self._define_used(macros, texts, name)
        function = re.sub(r"\w+", lambda word: self._in_name(word[0]), name)
        suffix = {CUDA: "cu", OPENCL: "cl", C: "c"}[language]
        if len(texts.cases) == 1:
            self._lines.append(self._body(next(iter(texts.cases))))
        else:
            includes = {}
            for place, (text, conditions) in enumerate(texts.cases.items()):
                self.files[f"generated-{place}.{suffix}"] = self._body(text)
                includes[f'#include "generated-{place}.{suffix}"'] = conditions
            self._choose(includes)
        self.files[f"kernel.{suffix}"] = "\n".join(self._lines) + "\n"
        if language == C:
            # Kernel Tuner passes no -O, where the engine would pass -O2.
            options = ["-O0", *_NOT_AS_IN_CPP, *options]
        self.kernel: dict[str, Any] = {"source": f"kernel.{suffix}", "function": function, "options": list(options)}

    def _define_used(self, macros: Mapping[str, Any], texts: Texts, kernel_name: str) -> None:
        """A macro that nothing mentions is left out, so that variants that differ only in launch compile once."""
        mentioned = set(re.findall(r"\w+", " ".join([kernel_name, *(str(each) for each in macros.values())])))
        for name, given in macros.items():
            if not name.isidentifier():
                raise InputError(f"{name!r} cannot be the name of a macro")
            parameter = self._space.parameters.get(name)
            if parameter and parameter.engine_name == name:
                continue
            if not (texts.mentions(name) or "##" in texts.code or (name in mentioned and given != name)):
                continue
            if UNROLL in name and self._language == CUDA:
                self._define(f"KT_VALUE_{name}", given)
                self._lines.append(f"constexpr int {name} = KT_VALUE_{name};")
                self._constants.append(name)
            else:
                self._define(name, given)

    def _define(self, name: str, given: Any) -> None:
        table = self._space.tabulate(functools.partial(_text, given), f"the macro {name}")
        cases: dict[str, list[str]] = {}
        for text, condition in zip(table.cells, table.conditions(), strict=True):
            line = f"#error {name} has no value" if isinstance(text, Exception) else f"#define {name} {text}"
            cases.setdefault(line, []).append(condition)
        self._choose(cases)

    def _choose(self, cases: Mapping[str, Sequence[str]]) -> None:
        if len(cases) == 1:
            self._lines += cases
            return
        for place, (line, conditions) in enumerate(cases.items()):
            self._lines += [f"#{'elif' if place else 'if'} {' || '.join(f'({each})' for each in conditions)}", line]
        self._lines.append("#endif")

    def _in_name(self, word: str) -> str:
        parameter = self._space.parameters.get(word)
        if parameter is None:
            return word
        if parameter.integers:
            return parameter.engine_name
        if len(parameter.values) == 1:
            return str(parameter.values[0])
        self._define(f"KT_NAME_{word}", word)
        return f"KT_NAME_{word}"

    def _body(self, text: str) -> str:
        lines = ["#line 1"]
        for number, line in enumerate(text.split("\n"), 1):
            pragma = re.match(r"\s*#pragma\s+unroll\s+(\w+)", line)
            if pragma and pragma[1] in self._constants:
                # A factor of 0 leaves the choice to the compiler.
                line = f"#if KT_VALUE_{pragma[1]} != 0\n{line}\n#endif\n#line {number + 1}"
            lines.append(line)
        body = "\n".join(lines)
        return _without_linkage(body) if self._language == C else body


def _without_linkage(text: str) -> str:
    """Kernel Tuner compiles C as C++, so its sources say `extern "C"`, which a C compiler refuses."""
    opens_linkage: list[bool] = []

    def kept(token: re.Match[str]) -> str:
        linkage = token[0].startswith("extern")
        if token[0] == "{" or token[1]:
            opens_linkage.append(linkage)
        elif token[0] == "}" and opens_linkage:
            linkage = opens_linkage.pop()
        return "\n" * token[0].count("\n") if linkage else token[0]

    return _LINKAGE.sub(kept, text)


def _text(given: Any, params: Mapping[str, Any]) -> str:
    """A macro's text. In a string, each parameter's name stands for its value."""
    if isinstance(given, str):
        given = re.sub(r"\w+", lambda word: str(params.get(word[0], word[0])), given)
    return str(given(params) if callable(given) else given).replace("\n", "\\\n")
