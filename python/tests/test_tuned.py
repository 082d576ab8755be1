"""Tuned files of C kernels, which really run."""

import contextlib
import copy
import json
import math
import pickle
import random
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import torch

import warptune
from warptune.engine import Store, launcher
from warptune.tuned.elements import pack

# Python's own answer to each is what the kernel must get.
FORMULAS = [
    "-n // 7 + -n % 7 + n / 8 + 2 ** -2 + (~n ^ 5 | 1 << 3) + (n >> 1 & 6)",
    "sum(i * j for i in range(n) if i % 3 for j in (1, 2)) + len([i for i in range(1, n, 5)])",
    "(n > 100 and 3 or 4) + (1 < n <= 96 != 5) + (not n) + (n in [8, 64]) + (7 if 'a' not in 'bc' else 9)",
    "any(8 // (2 - i) for i in range(5)) + all([n, 0]) + [5, 6, 7][n % 3] + max(n, 70) + min([n, 1e2])",
    "round(n / 16 + 0.5) + ceil(sqrt(n)) + floor(log2(n)) + abs(-n) + int(n / 5) + pow(n, 2) + float(bool(n))",
]
SOURCE = """
struct Task { double* seen; short count; double formulas[5]; };
float gain;
int table[4];
float noise[2];

void add(float *parts, const float *x, int rows, float bias) {
    for (int i = 0; i < rows; i++) parts[0] += gain * x[i] + bias;
    if (SLOW) for (volatile int i = 0; i < 300000; i++);
}
void total(float *parts, const int *order, struct Task task) {
    for (int i = 1; i < PARTS; i++) parts[0] += parts[order[i]];
    parts[0] -= PARTS * task.count;
    for (int i = 0; i < 5; i++) task.seen[i] = task.formulas[i];
    task.seen[5] = table[3] + noise[1];
}
void mark(struct Task task) { task.seen[5] = -1; }
"""


def campaign(folder):
    np.save(folder / "table.npy", np.array([1, 2, 3, 40], np.int32))
    seen = {"name": "seen", "type": "float64", "length": 6, "output": True}
    fields = [
        seen,
        {"name": "count", "type": "int16", "value": "n"},
        {"name": "formulas", "type": "float64", "value": FORMULAS},
    ]
    return {
        "name": "sum",
        "kernel": {"source": "sum.c"},
        "sizes": {"n": [64, 256], "twice": "2 * n"},
        "parameters": {"PARTS": [4, 1], "SLOW": [0, 1]},
        # The fast config needs a multiple of 4, and the slow one does not.
        "constraints": ["n % PARTS == 0", "SLOW == (PARTS == 1)", "n != 99"],
        "arguments": [
            {"name": "sum", "type": "float32", "length": "PARTS", "output_length": 1, "fill": "n", "rtol": 1e-3},
            {"name": "x", "type": "float32", "length": "twice // 2"},
            {"name": "order", "type": "int32", "length": "PARTS", "scratch": True, "fill": "index"},
            {"name": "part", "view": {"of": "sum", "offset": "step"}},
            {"name": "piece", "view": {"of": "x", "offset": "step * (n // PARTS)"}},
            {"name": "rows", "type": "int32", "value": "n // PARTS"},
            {"name": "bias", "type": "float32", "value": 0},
            {"name": "task", "type": "struct Task", "fields": fields},
        ],
        "constants": [
            {"name": "gain", "type": "float32", "value": "n / 32"},
            {"name": "table", "type": "int32", "file": str(folder / "table.npy")},
            {"name": "noise", "type": "float32", "length": 2},
        ],
        "steps": [
            {"function": "add", "arguments": ["part", "piece", "rows", "bias"], "repeat": "PARTS"},
            {"function": "total", "arguments": ["sum", "order", "task"]},
            {"function": "mark", "arguments": ["task"], "when": "n == 12"},
        ],
    }


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sum")
    return warptune.tune(campaign(folder), files={"sum.c": SOURCE}, data=folder / "data")


@pytest.fixture(scope="module")
def file(run, tmp_path_factory):
    return run.export(tmp_path_factory.mktemp("file") / "sum.tuned")


@pytest.fixture
def kernel(file):
    return warptune.load(file)


def arrays(n):
    return np.zeros(1, np.float32), np.arange(n, dtype=np.float32), np.zeros(6)


def rewritten(file, change):
    with zipfile.ZipFile(file) as source, zipfile.ZipFile("changed.tuned", "w") as changed:
        for name in source.namelist():
            content = source.read(name)
            if name == "manifest.json":
                change(manifest := json.loads(content))
                content = json.dumps(manifest)
            changed.writestr(name, content)
    return warptune.load("changed.tuned")


@pytest.mark.parametrize("n", [64, 256, 96, 101])
def test_every_step_runs_with_what_the_formulas_give_at_any_size(kernel, n):
    total, x, seen = arrays(n)
    for _ in range(2):
        kernel(total, x, seen, n=n, noise=np.array([0, 0.5], np.float32))

    assert total[0] == pytest.approx(n / 32 * x.sum())
    assert list(seen) == [*(eval(each, vars(math) | {"n": n, "pow": pow}) for each in FORMULAS), 40.5]


def test_a_kernel_that_has_run_can_be_copied_and_pickled(kernel):
    total, x, seen = arrays(64)
    kernel(total, x, seen, n=64, noise=0)
    for other in (copy.deepcopy(kernel), pickle.loads(pickle.dumps(kernel))):
        total[0] = 0
        other(total, x, seen, n=64, noise=0)
        assert total[0] == 2 * x.sum()


def test_a_step_that_ran_at_no_tuned_size_runs_where_it_should(kernel):
    total, x, seen = arrays(12)
    kernel(total, x, seen, n=12, noise=0)

    assert seen[5] == -1


def test_scalars_and_constants_are_overridden_for_one_call_only(kernel):
    total, x, seen = arrays(64)
    for bias, gain in ((1, 3), (2.5, 5)):
        kernel(total, x, seen, n=64, noise=1, bias=bias, gain=gain, table=np.array([0, 0, 0, gain], np.int32))
        assert (total[0], seen[5]) == (gain * x.sum() + 64 * bias, gain + 1)
    kernel(total, x, seen, n=64, noise=1)

    assert (total[0], seen[5]) == (2 * x.sum(), 41)


def test_threads_share_a_kernel_and_cpu_tensors_serve(kernel):
    def right(gain):
        total, x, seen = map(torch.from_numpy, arrays(65))
        for _ in range(20):
            kernel(total, x, seen, n=65, noise=0, gain=gain)
            assert total.item() == gain * 2080

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(right, range(1, 5)))


def test_the_config_is_that_of_best_and_there_is_none_where_best_has_none(run, kernel):
    for n, parts in ((64, 4), (128, 4), (101, 1)):
        expected = warptune.best("sum", size={"n": n, "twice": 2 * n}, data=run.store.data).config
        assert kernel.config(n=n) == expected == {"PARTS": parts, "SLOW": int(parts == 1)}
    with pytest.raises(warptune.NoAnswerError, match="known to be valid at n=99,twice=198.*n != 99"):
        kernel.config(n=99)


def test_the_nearest_size_and_architecture_are_chosen_as_the_manual_says(file):
    def spread(manifest):
        template = manifest["choices"][0]
        manifest["failed"] = [{"arch": "sm_90", "size": {"n": 8, "twice": 16}}]
        manifest["choices"] = [
            template
            | {
                "arch": arch,
                "size": {"n": n, "twice": 2 * n},
                "winner": (own := template["winner"] | {"config": {"AT": f"{arch} {n}"}}),
            }
            | {"alternatives": [own] * (n < 1000)}
            for arch in ("sm_80", "sm_86", "sm_90")
            for n in (64, 256, 4096)
        ]

    kernel = rewritten(file, spread)

    asked = [("sm_89", 127), ("sm_83", 128), ("9.0", 4096), ("sm_120", 1), ("sm_75", 1023)]
    expected = ["sm_86 64", "sm_80 256", "sm_90 4096", "sm_90 64", "sm_80 256"]
    assert [kernel.config(arch, n=n)["AT"] for arch, n in asked] == expected
    for arch, n, why in (("sm_90", 8, "has passed"), ("sm_90", 5000, "known to be wrong"), ("gfx90a", 64, "stands in")):
        with pytest.raises(warptune.NoAnswerError, match=why):
            kernel.config(arch, n=n)


class OnGpu(torch.Tensor):
    def get_device(self):
        return 0


@pytest.mark.parametrize(
    ("x", "named", "message"),
    [
        (np.zeros(64), {}, "x holds float64, but must hold float32"),
        (np.zeros(64, ">f4"), {}, "x holds >f4"),
        (np.zeros(63, np.float32), {}, "x has 63 elements, but must have 64 at n=64"),
        (np.zeros((8, 8), np.float32).T, {}, "x is not contiguous"),
        (torch.zeros(128)[::2], {}, "x is not contiguous"),
        (np.zeros(257, np.uint8)[1:].view(np.float32), {}, "x does not start at a multiple of 4 bytes"),
        (torch.zeros(64).as_subclass(OnGpu), {}, "x is on cuda:0, but sum is a C function"),
        (torch.zeros(64, device="meta"), {}, "x is on the device meta"),
        ([0.0] * 64, {}, "x is a list"),
        (np.zeros(64, np.float32), {"m": 1}, "no size, scalar or constant 'm'"),
        (np.zeros(64, np.float32), {"n": [64]}, "the size n is a number"),
        (np.zeros(64, np.float32), {"rows": 2**31}, "rows must be a number that int32 holds"),
        (np.zeros(64, np.float32), {"noise": np.zeros(3, np.float32)}, "noise has 3 elements"),
        (np.zeros(40000, np.float32), {"n": 40000}, "count, which is 'n', must be a number that int16 holds"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_runs(kernel, x, named, message):
    total, _, seen = arrays(64)
    with pytest.raises(warptune.InputError, match=message):
        kernel(total, x, seen, **{"n": 64, "noise": 0} | named)

    assert not seen.any()


def test_what_a_call_lacks_is_named(kernel):
    total, x, seen = arrays(64)
    with pytest.raises(warptune.InputError, match="several values of n"):
        kernel(total, x, seen, noise=0)
    with pytest.raises(warptune.InputError, match="only test data for the constant noise"):
        kernel(total, x, seen, n=64)
    with pytest.raises(warptune.InputError, match="takes 3 arrays, and was given 1"):
        kernel(x, n=64)
    seen.flags.writeable = False
    with pytest.raises(warptune.InputError, match="seen is an output, but is read-only"):
        kernel(total, x, seen, n=64, noise=0)


def test_a_file_holds_the_source_and_the_code_that_was_timed_and_needs_only_python(file, kernel):
    manifest = json.loads(zipfile.ZipFile(file).read("manifest.json"))
    script = f"""
import sys; sys.path.insert(0, {str(Path(warptune.__file__).parents[1])!r})
import warptune; print(warptune.load({str(file)!r}).config(n=64)["PARTS"], "numpy" in sys.modules)"""

    assert list(kernel.sources.values()) == [SOURCE]
    assert {binary["as_timed"] for each in manifest["choices"] for binary in each["winner"]["binaries"].values()} == {
        True
    }
    assert subprocess.check_output([sys.executable, "-S", "-c", script], env={}, text=True) == "4 False\n"


def test_a_damaged_or_newer_file_is_refused_and_its_text_is_never_run(file):
    Path("cut.tuned").write_bytes(file.read_bytes()[:-100])
    with pytest.raises(warptune.InputError, match="or is damaged"):
        warptune.load("cut.tuned")
    with pytest.raises(warptune.InputError, match="version 2 of the format"):
        rewritten(file, lambda manifest: manifest.update(warptune_tuned=2))
    foreign = {"text": "open('made', 'w')", "tree": ["open", ["text", "made"], ["text", "w"]]}
    kernel = rewritten(file, lambda manifest: manifest["operations"][0]["computed_sizes"].update(twice=foreign))
    with pytest.raises(warptune.InputError, match="does not know"):
        kernel.config(n=64)

    assert not Path("made").exists()


def test_a_flipped_bit_is_refused_or_changes_nothing(file, kernel):
    content, generator = file.read_bytes(), random.Random(1)
    # The archive's directory is at its end.
    for place in generator.sample(range(len(content) - 400, len(content)), 300):
        damaged = bytearray(content)
        damaged[place] ^= 1 << generator.randrange(8)
        Path("damaged.tuned").write_bytes(damaged)
        with contextlib.suppress(warptune.InputError):
            assert warptune.load("damaged.tuned").config(n=64) == kernel.config(n=64)


def test_code_that_differs_from_what_was_timed_draws_a_warning(run, monkeypatch):
    Path("cc").write_text('#!/bin/sh\nexec cc "$@" -O0\n')
    Path("cc").chmod(0o755)
    monkeypatch.setenv("CC", str(Path("cc").absolute()))
    with pytest.warns(warptune.TuningWarning, match="machine code differs from what was timed"):
        run.export("sum.tuned.gz", within=3)

    assert warptune.load("sum.tuned.gz").config(n=64)["PARTS"] == 4


def test_an_array_too_large_for_the_store_and_a_size_in_an_option_survive_the_export():
    x = np.arange(4_300_000, dtype=np.float32)
    source = "void last(float *y, const float *x) { *y = x[AT]; }"
    arguments = [{"name": "y", "type": "float32", "length": 1, "output": True}, {"name": "x", "data": x}]
    kernel = {"source": "last.c", "function": "last", "options": ["-DAT=${at}"]}
    large = {"name": "last", "kernel": kernel, "sizes": {"at": 7}, "parameters": {"P": 0}, "arguments": arguments}
    last = warptune.tune(large, files={"last.c": source}).load()
    y = np.zeros(1, np.float32)
    last(y, x)

    assert y[0] == 7
    with pytest.raises(warptune.NoAnswerError, match="made for at=7"):
        last(y, x, at=8)


@pytest.mark.parametrize("kind", ["bfloat16", "float8_e4m3", "float8_e5m2"])
def test_small_floats_round_as_ml_dtypes_rounds_them(kind):
    dtype = getattr(ml_dtypes, kind + "fn" * (kind == "float8_e4m3"))
    for value in (sign * k * 2.0**e for sign in (1, -1) for k in range(0, 1024, 3) for e in (-20, -12, -2)):
        assert pack(kind, value, "it") == np.array(value, dtype).tobytes(), value


def test_a_coordinator_gives_the_same_file(run, file):
    data = Path(run.store.data)
    with subprocess.Popen([launcher(), "serve", "--data", data, "--port", "0"]) as server:
        try:
            while not ((data / "url").exists() and (url := (data / "url").read_text())):
                assert server.poll() is None
                time.sleep(0.1)
            Store(server=url, token_file=data / "token").ask("export", "sum", format="tuned", output="served.tuned")
        finally:
            server.terminate()

    assert Path("served.tuned").read_bytes() == file.read_bytes()
