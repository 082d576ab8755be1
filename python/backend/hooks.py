"""The build back end that pip calls (PEP 517 and 660). It has no requirements, so it needs no Python package index."""

import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import metadata
import wheelfile

_SOURCE = metadata.ROOT / "python" / "src"
_STAGE = metadata.ROOT / "target" / "bundle" / "warptune"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    if sysconfig.get_platform() != "linux-x86_64":
        sys.exit(f"warptune: the engine runs only on Linux on x86-64, and this is {sysconfig.get_platform()}")
    # The script has said what went wrong, which a traceback would only push out of sight.
    if status := subprocess.run([metadata.ROOT / "packaging" / "stage"], stdout=sys.stderr, check=False).returncode:
        sys.exit(status)
    return pack(_STAGE, Path(wheel_directory))


def pack(engine: Path, folder: Path) -> str:
    """Makes a wheel of the package and an engine that packaging/stage has made. Gives its name."""
    files = wheelfile.tree(_SOURCE / "warptune", "warptune") | wheelfile.tree(engine, "warptune/runtime")
    files["warptune/runtime/wheel"] = b"This file tells the launcher that it was installed from a wheel.\n"
    return wheelfile.write(folder, metadata.platform(engine), files)


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """Holds no engine, since the package then finds that of its checkout."""
    return wheelfile.write(Path(wheel_directory), "any", {"warptune.pth": bytes(_SOURCE) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The whole repository at its last commit, since the engine is built from it."""
    archive = Path(sdist_directory, f"{metadata.release()}.tar.gz").absolute()
    with tempfile.TemporaryDirectory() as folder:
        description = Path(folder, "PKG-INFO")
        description.write_bytes(metadata.description())
        options = [f"--prefix={metadata.release()}/", f"--add-file={description}", f"--output={archive}"]
        subprocess.run(["git", "archive", *options, "HEAD"], cwd=metadata.ROOT, check=True)
    return archive.name
