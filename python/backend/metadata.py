"""What a wheel says about itself."""

import re
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
# RocksDB needs a C++ library that no older manylinux promises.
_OLDEST_GLIBC = 24


def release() -> str:
    return f"warptune-{version()}"


def version() -> str:
    """The engine's version, as Python spells it."""
    return _pom("version").replace("-SNAPSHOT", ".dev0")


def description() -> bytes:
    headers = f"""\
Metadata-Version: 2.1
Name: warptune
Version: {version()}
Summary: {_pom("description")}
Requires-Python: >=3.10
Provides-Extra: numpy
Requires-Dist: numpy; extra == "numpy"
Provides-Extra: pandas
Requires-Dist: pandas; extra == "pandas"
Description-Content-Type: text/markdown

"""
    return headers.encode() + (ROOT / "README.md").read_bytes()


def platform(engine: Path) -> str:
    """Names the newest glibc that any binary asks for. That depends on the JDK that the engine's Java was cut from."""
    minor = _OLDEST_GLIBC
    for file in engine.rglob("*"):
        if file.is_file() and (content := file.read_bytes()).startswith(b"\x7fELF"):
            minor = max([minor, *map(int, re.findall(rb"\0GLIBC_2\.(\d+)", content))])
    return f"manylinux_2_{minor}_x86_64"


def _pom(element: str) -> str:
    return ElementTree.parse(ROOT / "pom.xml").findtext("{*}" + element, "")
