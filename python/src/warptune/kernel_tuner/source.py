"""Reads a script's kernel source: text, a file, a list of files, or a function that generates text."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from .errors import RefusedError
from .space import Space

CUDA, OPENCL, C = "CUDA", "OpenCL", "C"
_LANGUAGES = {"cuda": CUDA, "pycuda": CUDA, "cupy": CUDA, "nvcuda": CUDA, "opencl": OPENCL, "c": C}
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.MULTILINE)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


class Source:
    def __init__(self, kernel_source: Any, lang: str | None) -> None:
        self._main, *self._others = kernel_source if isinstance(kernel_source, list) else [kernel_source]
        if not all(_is_file(each) for each in self._others):
            raise InputError("kernel_source: every entry after the first must be a file's name")
        self.suffix = Path(self._main).suffix if _is_file(self._main) else ""
        if self.suffix.lower().startswith(".f"):
            raise RefusedError("kernel_source in Fortran", "warptune compiles CUDA, OpenCL and C")
        if lang is not None:
            if lang.lower() not in _LANGUAGES:
                raise RefusedError(f"lang={lang!r}", "warptune compiles CUDA, OpenCL and C")
            self.language = _LANGUAGES[lang.lower()]
        elif callable(self._main):
            raise InputError("kernel_source is a function, so lang must name its language")
        else:
            text = self.text({})
            self.language = CUDA if "__global__" in text else OPENCL if "__kernel" in text else C

    def text(self, params: Mapping[str, Any]) -> str:
        if callable(self._main):
            return str(self._main(params))
        return _read(self._main) if _is_file(self._main) else str(self._main)

    def read(self, space: Space, options: Sequence[str]) -> "Texts":
        table = space.tabulate(self.text, "kernel_source")
        cases: dict[str, list[str]] = {}
        for text, condition in zip(table.cells, table.conditions(), strict=True):
            if isinstance(text, Exception):
                text = f"#error the function that generates the source raised {type(text).__name__}\n"
            cases.setdefault(text, []).append(condition)
        folders = [Path(), *(Path(found) for found in re.findall(r"(?:^| )-I ?(\S+)", " ".join(options)))]
        headers = {Path(each).resolve(): _read(each) for each in self._others}
        waiting = [(Path(), text) for text in cases] + [(file.parent, text) for file, text in headers.items()]
        while waiting:
            beside, text = waiting.pop()
            for file in ((folder / name).resolve() for name in _INCLUDE.findall(text) for folder in (beside, *folders)):
                if file not in headers and file.is_file():
                    headers[file] = _read(file)
                    waiting.append((file.parent, headers[file]))
        return Texts(cases, list(headers.values()))


class Texts:
    """Every text that the source can have, each with the preprocessor conditions under which it has it."""

    def __init__(self, cases: dict[str, list[str]], headers: list[str]) -> None:
        self.cases = cases
        self.code = _COMMENT.sub(" ", "\n".join([*cases, *headers]))
        self._words = set(re.findall(r"\w+", self.code))

    def mentions(self, name: str) -> bool:
        return name in self._words

    def formals(self, function: str, count: int) -> list[list[str]]:
        """The parameters of each definition of the function that takes this many, as far as the text shows them."""
        name = re.escape(function.split("<")[0].split("::")[-1].strip())
        lists = [found.split(",") for found in re.findall(rf"\b{name}\s*\(([^(){{}};#]*)\)\s*\{{", self.code)]
        return [each for each in lists if len(each) == count]


def _is_file(given: Any) -> bool:
    if isinstance(given, str):
        return not re.search(r"[(){};\n]", given)
    return isinstance(given, os.PathLike)


def _read(file: Any) -> str:
    try:
        return Path(file).read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"kernel_source: cannot read {file}: {error.strerror}") from error
