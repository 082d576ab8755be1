#!/usr/bin/env python3
"""Import and export against the public files, against Kernel Tuner itself, and on caches of 500 MB.

usage: run.py [public] [peer] [large] [--data FOLDER]
`public` needs jsonschema, and `peer` kernel_tuner.
"""

import argparse
import gzip
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LARGE_BYTES = 500_000_000


def warptune(store, *words):
    command = [ROOT / "warptune", *words, "--data", store, "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout)


def raw_times(file):
    """Each variant's time in microseconds, or None, read without warptune."""
    text = (gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()).decode().strip()
    whole = json.loads(text[:-1] + "}}" if text.endswith(",") else text)
    if "cache" in whole:
        pairs = [({k: e[k] for k in whole["tune_params_keys"]}, e["time"], 1000) for e in whole["cache"].values()]
    else:
        scale = 1000 if "metadata" in whole else 1
        pairs = [(e["configuration"], e["measurements"][0]["value"], scale) for e in whole["results"]]
    return {json.dumps(c): None if isinstance(t, str) else t * scale for c, t, scale in pairs}


def rows(store):
    return [{**row, "imported_from": None} for row in warptune(store, "results", "k")]


def public(data, work):
    import jsonschema

    schemas = [json.loads((data / f"schemas/t4-{part}.json").read_text()) for part in ("results", "metadata")]
    for file in sorted([*data.glob("recordings/*"), *data.glob("other/*.json*")]):
        store = work / file.name
        target = warptune(store, "import", file, "--name", "k")["campaign"]["targets"][0]
        first, expected = rows(store), raw_times(file)
        assert len(first) == len(expected)
        for row in first:
            want = expected[json.dumps(row["config"])]
            assert row["time_us"] == want or abs(row["time_us"] / want - 1) < 1e-15, row
        for form in ("t4", "kernel-tuner", "json"):
            exported, other = work / "export", work / f"{file.name}-{form}"
            warptune(store, "export", "k", "--format", form, "-o", exported)
            for schema in schemas if form == "t4" else []:
                jsonschema.validate(json.loads(exported.read_text()), schema)
            warptune(other, "import", exported)
            assert rows(other) == first, form
        assert not warptune(store, "import", file, "--name", "k")["added"]
        failed = len(first) - target["counts"]["passed"]
        print(f"{file.name}: {len(first)} entries, {failed} failed, best {target['best']['time_us']:.3f} us, unchanged")


def peer(data, work):
    import kernel_tuner
    from kernel_tuner.file_utils import get_t4_results

    for file in (data / "other/convolution-A100.t4.json.gz", ROOT / "configs/recorded/lookup-divergence-H200.json.gz"):
        store, exported = work / f"peer-{file.name}", work / "cache.json"
        target = warptune(store, "import", file, "--name", "k")["campaign"]["targets"][0]
        size = [f"--size={name}={value}" for name, value in target["size"].items()]
        warptune(store, "export", "k", *size, "--format", "kernel-tuner", "-o", exported)
        cache = json.loads(exported.read_text())
        results, _ = kernel_tuner.tune_kernel(
            cache["kernel_name"],
            f"__global__ void {cache['kernel_name']}() {{}}",
            cache.get("problem_size", 1),
            [],
            cache["tune_params"],
            restrictions=recorded(cache),
            cache=str(exported),
            simulation_mode=True,
            quiet=True,
        )
        times = [result["time"] for result in results if "__error__" not in result]
        ours = [row["time_us"] for row in warptune(store, "results", "k", *size) if row["time_us"]]
        assert len(results) == len(cache["cache"]) and len(times) == len(ours)
        assert abs(min(times) * 1000 / min(ours) - 1) < 1e-15
        (work / "theirs.json").write_text(json.dumps(get_t4_results(results, cache["tune_params"])))
        back = warptune(store, "import", work / "theirs.json")["campaign"]["targets"][0]
        assert back["counts"]["passed"] == len(ours)
        print(f"{file.name}: Kernel Tuner simulated {len(results)} variants, best {min(times) * 1000:.3f} us")


def recorded(cache):
    """The restriction that allows just the variants in a cache."""

    def allowed(config):
        return ",".join(str(config[name]) for name in cache["tune_params_keys"]) in cache["cache"]

    return allowed


def large(_, work):
    seeded = random.Random(1)
    for samples in (5_000_000, 0):
        file, entries = work / "large.json", 0
        series = f',"times":{json.dumps([seeded.random() for _ in range(samples)])}' if samples else ""
        with file.open("w") as out:
            size = out.write('{"device_name":"A100","kernel_name":"k","tune_params_keys":["a"],"cache":{')
            while size < LARGE_BYTES:
                size += out.write(f'"{entries}":{{"a":{entries},"time":{seeded.randint(1, 9)}{series}}},')
                entries += 1
        began = time.monotonic()
        child = subprocess.Popen(
            [ROOT / "warptune", "import", file, "--data", work / f"large-{samples}", "--json"],
            env={**os.environ, "WARPTUNE_JAVA_OPTS": "-Xmx512m"},
            stdout=subprocess.PIPE,
        )
        answer = child.stdout.read()
        _, status, used = os.wait4(child.pid, 0)
        assert status == 0 and json.loads(answer)["campaign"]["targets"][0]["counts"]["passed"] == entries
        print(
            f"{size / 1e6:.0f} MB, {entries:,} entries, -Xmx512m: {time.monotonic() - began:.0f} s,"
            f" {used.ru_utime + used.ru_stime:.0f} s of processor, {used.ru_maxrss / 1024:.0f} MiB resident"
        )


def main():
    parts = {"public": public, "peer": peer, "large": large}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    arguments = parser.parse_args()
    for part in arguments.parts:
        with tempfile.TemporaryDirectory() as work:
            parts[part](arguments.data, Path(work))


if __name__ == "__main__":
    main()
