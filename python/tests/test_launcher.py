"""When the launcher archives classes for quick starts. A script takes Java's place, and records what it is asked."""

import shutil
import subprocess
from pathlib import Path

import pytest

LAUNCHER = Path(__file__).parents[2] / "packaging" / "warptune"
JAVA = """#!/bin/sh
case $1 in -Xshare:dump) ;; *) echo "$@" && exit ;; esac
echo dump >>dumps
[ ! -e cannot-dump ] || exit 1
for word; do case $word in -XX:SharedArchiveFile=*) touch "${word#*=}" ;; esac; done
"""


@pytest.fixture
def home(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "a cache"))
    home = folder / "an engine"
    for name in ("bin/warptune", "runtime/bin/java", "lib/warptune-cli-1.jar", "classes.list", "wheel"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch(0o755)
    shutil.copy(LAUNCHER, home / "bin")
    (home / "runtime/bin/java").write_text(JAVA)
    Path("dumps").touch()
    return home


def start(home, *words):
    return subprocess.run([home / "bin/warptune", *words], capture_output=True, text=True, check=True)


def dumps():
    return Path("dumps").read_text().count("dump")


def test_a_wheel_prepares_at_its_first_tune_and_then_says_nothing(home):
    start(home, "--version")
    assert dumps() == 0
    first, second = start(home, "tune"), start(home, "tune")
    assert "Preparing" in first.stderr
    assert (dumps(), second.stderr) == (1, "")
    assert "-XX:SharedArchiveFile=" in first.stdout
    assert second.stdout == first.stdout


def test_a_wheel_prepares_at_any_call_from_python(home, monkeypatch):
    monkeypatch.setenv("WARPTUNE_CLIENT", "1")
    assert "-XX:SharedArchiveFile=" in start(home, "best").stdout


def test_only_doctor_tries_again_after_a_failure(home):
    Path("cannot-dump").touch()
    start(home, "tune")
    assert (start(home, "tune").stderr, dumps()) == ("", 1)
    Path("cannot-dump").unlink()
    assert "-XX:SharedArchiveFile=" in start(home, "doctor").stdout


def test_a_wheel_says_nothing_where_there_can_be_no_cache(home):
    Path("a cache").touch()
    assert (start(home, "tune").stderr, dumps()) == ("", 0)


def test_a_bundle_only_suggests_it(home):
    (home / "wheel").unlink()
    assert "Run 'warptune doctor' once" in start(home, "tune").stderr
    assert dumps() == 0
    start(home, "doctor")
    assert dumps() == 1
