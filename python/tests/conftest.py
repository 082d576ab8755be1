"""Every test runs the real engine, in a folder and on a store of its own."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "src"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WARPTUNE_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("WARPTUNE_SERVER", raising=False)
    monkeypatch.delenv("WARPTUNE_PYTHON", raising=False)
    return tmp_path
