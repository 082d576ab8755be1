"""Writes the wheel format: a zip file with a description and a list of checksums."""

import base64
import csv
import hashlib
import io
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path

import metadata


def tree(folder: Path, prefix: str) -> dict[str, Path | bytes]:
    """A folder's files by their names in the wheel. A wheel has no links, so a link to a file becomes a copy."""
    names = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file())
    return {f"{prefix}/{name}": folder / name for name in names if "__pycache__" not in name.parts}


def write(folder: Path, platform: str, files: Mapping[str, Path | bytes]) -> str:
    """Gives the name of the wheel."""
    tag = f"py3-none-{platform}"
    info = f"{metadata.release()}.dist-info"
    pure = str(platform == "any").lower()
    files = {
        **files,
        f"{info}/METADATA": metadata.description(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: warptune\nRoot-Is-Purelib: {pure}\nTag: {tag}\n".encode(),
        f"{info}/entry_points.txt": b"[console_scripts]\nwarptune = warptune.__main__:main\n",
        f"{info}/licenses/licences.txt": metadata.ROOT / "packaging" / "licences.txt",
    }
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    wheel = folder / f"{metadata.release()}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, source in files.items():
            content = source.read_bytes() if isinstance(source, Path) else source
            _add(archive, name, content, executable=isinstance(source, Path) and bool(source.stat().st_mode & 0o111))
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
            rows.writerow([name, f"sha256={digest}", len(content)])
        rows.writerow([f"{info}/RECORD", "", ""])
        _add(archive, f"{info}/RECORD", record.getvalue().encode(), executable=False)
    return wheel.name


def _add(archive: zipfile.ZipFile, name: str, content: bytes, *, executable: bool) -> None:
    entry = zipfile.ZipInfo(name)
    # pip keeps the executable bit only of an entry that is marked as a regular file.
    entry.external_attr = (stat.S_IFREG | (0o755 if executable else 0o644)) << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
