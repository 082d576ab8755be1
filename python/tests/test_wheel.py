"""The wheel as pip installs it. A small script takes the engine's place; packaging/try-wheel tries the real one."""

import base64
import csv
import fnmatch
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

import hooks
import metadata

ENGINE = """#!/bin/sh
printf '%s\\n' $$ "$WARPTUNE_PYTHON" "$(sed -n 's/^SigIgn:.//p' /proc/$$/status)" "$@"
exit 7
"""


def install(environment, *words):
    venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-index", *words], check=True)
    return environment / "bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    engine = tmp_path_factory.mktemp("engine")
    (engine / "bin").mkdir()
    (engine / "bin/warptune").touch(0o755)
    (engine / "bin/warptune").write_text(ENGINE)
    (engine / "a, text").write_text("text")
    (engine / "link").symlink_to("a, text")
    folder = tmp_path_factory.mktemp("wheel")
    return folder / hooks.pack(engine, folder)


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    return install(tmp_path_factory.mktemp("an environment"), wheel)


def test_the_wheel_holds_every_module_and_a_copy_for_each_link(wheel):
    source = metadata.ROOT / "python/src"
    with zipfile.ZipFile(wheel) as archive:
        assert {str(file.relative_to(source)) for file in source.rglob("*.py")} < set(archive.namelist())
        assert "warptune/py.typed" in archive.namelist()
        assert not [name for name in archive.namelist() if name.endswith(".pyc")]
        assert archive.read("warptune/runtime/link") == b"text"


def test_the_record_has_every_file_with_its_checksum(wheel):
    record = f"{metadata.release()}.dist-info/RECORD"
    with zipfile.ZipFile(wheel) as archive:
        rows = list(csv.reader(archive.read(record).decode().splitlines()))
        assert [row[0] for row in rows] == archive.namelist()
        for name, checksum, size in rows[:-1]:
            digest = base64.urlsafe_b64decode(checksum.removeprefix("sha256=") + "=")
            assert (digest, int(size)) == (hashlib.sha256(archive.read(name)).digest(), len(archive.read(name)))


def test_the_tag_names_the_newest_glibc_that_a_binary_needs(folder):
    (folder / "notes").write_bytes(b"\0GLIBC_2.99")
    (folder / "old.so").write_bytes(b"\x7fELF\0GLIBC_2.2.5\0GLIBC_2.7")
    assert metadata.platform(folder) == "manylinux_2_24_x86_64"
    (folder / "new.so").write_bytes(b"\x7fELF\0GLIBC_2.34\0GLIBC_2.4\0GLIBCXX_3.4.40")
    assert metadata.platform(folder) == "manylinux_2_34_x86_64"


@pytest.mark.parametrize("command", [["warptune"], ["python", "-m", "warptune"]])
def test_the_command_becomes_the_engine(programs, command):
    line = [programs / command[0], *command[1:], "two words", "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        number, python, ignored, *words = process.communicate()[0].splitlines()
    assert (int(number), process.returncode, words) == (process.pid, 7, ["two words", "--json"])
    assert Path(python).parent == programs
    assert not int(ignored, 16) & (1 << (signal.SIGPIPE - 1))


def test_a_python_that_the_user_names_is_kept(programs, monkeypatch):
    monkeypatch.setenv("WARPTUNE_PYTHON", "/another/python")
    assert (
        "/another/python" in subprocess.run(programs / "warptune", capture_output=True, text=True, check=False).stdout
    )


def test_a_command_that_has_lost_its_engine_does_not_start_itself(wheel, folder, monkeypatch):
    programs = install(folder / "damaged", wheel)
    shutil.rmtree(next(programs.parent.glob("lib/*/site-packages/warptune/runtime")))
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    ended = subprocess.run("warptune", capture_output=True, text=True, check=False, timeout=120)
    assert ended.returncode == 3
    assert "holds no engine" in ended.stderr


@pytest.mark.parametrize("project", [".", "python"])
def test_an_editable_install_runs_the_checkouts_engine_and_has_its_version(folder, project):
    programs = install(folder / "editable", "--editable", metadata.ROOT / project)
    code = "import importlib.metadata; print(importlib.metadata.version('warptune'))"
    version = subprocess.check_output([programs / "python", "-c", code], text=True).strip()
    said = subprocess.check_output([programs / "warptune", "--version"], text=True)
    assert said.replace("-SNAPSHOT", ".dev0").startswith(f"warptune {version} (")


@pytest.mark.skipif(not (metadata.ROOT / ".git").exists(), reason="it is made from a commit")
def test_the_source_distribution_holds_the_engines_sources(folder):
    with tarfile.open(folder / hooks.build_sdist(str(folder))) as archive:
        names = {name.removeprefix(metadata.release() + "/") for name in archive.getnames()}
    assert {"PKG-INFO", "pyproject.toml", "pom.xml", "packaging/stage", "python/backend/hooks.py"} < names


def test_every_jar_has_its_licence_named():
    subprocess.run([metadata.ROOT / "warptune", "--version"], check=True)
    patterns = ["warptune-*", *(metadata.ROOT / "packaging/licences.txt").read_text().split()]
    jars = [jar.name for jar in (metadata.ROOT / "target/dist/lib").iterdir()]
    assert jars
    assert [jar for jar in jars if not any(fnmatch.fnmatchcase(jar, pattern) for pattern in patterns)] == []
