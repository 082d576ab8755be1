"""`inputs` and `verify.reference` as Python functions in a file, as the command line runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import warptune
from warptune.engine import launcher

SOURCE = """
static float first;
void scale(float *y, const float *x, const float *w, int n, float factor) {
    if (!first) first = x[0];
    for (int i = 0; i < (WAY == 3 ? n / 4 * 4 : n); i++) y[i] = factor * x[i] + w[i] + (WAY == 1);
    if (WAY == 2) y[0] = factor * first + w[0];
}
"""
CAMPAIGN = """name: scale
kernel: {source: scale.c, function: scale}
sizes: {n: [64, 256]}
parameters: {WAY: [0, 1]}
arguments:
  - {name: y, type: float32, length: n, output: true}
  - {name: x, type: float32, length: n}
  - {name: w, type: float32, length: n, fill: normal}
  - {name: count, type: int32, value: n}
  - {name: factor, type: float32, value: 2.5}
inputs: ref.py:make
verify: {reference: ref.py:answer}
"""
FUNCTIONS = """import numpy as np

def make(seed, n):
    print("made", seed, n, file=open("calls", "a"))
    print("chatter on stdout")
    return {"x": np.random.default_rng(seed).uniform(1, 2, n)}

def answer(x, w, factor, **others):
    return {"y": factor * x + w}
"""


@pytest.fixture(autouse=True)
def campaign():
    Path("scale.c").write_text(SOURCE)
    Path("scale.yaml").write_text(CAMPAIGN)
    Path("ref.py").write_text(FUNCTIONS)


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def command(*words, python=sys.executable):
    environment = os.environ | {"WARPTUNE_PYTHON": str(python)}
    return subprocess.run([launcher(), *words], env=environment, capture_output=True, text=True, check=False)


def test_they_are_called_for_every_size_and_fresh_seeds_and_an_edit_makes_results_stale():
    run = warptune.tune("scale.yaml")

    assert {(row.config["WAY"], row.status) for row in run.results()} == {(0, "passed"), (1, "wrong_result")}
    assert {"fresh_inputs", "other_sizes"} <= set(run.targets[0].best.checked)
    calls = set(Path("calls").read_text().splitlines())
    assert calls >= {f"made {seed} {n}" for seed in range(3) for n in (64, 256)} | {"made 0 63", "made 0 255"}

    assert [target.reused for target in warptune.tune("scale.yaml", size={"n": [64, 32]}).targets] == [2, 0]
    assert warptune.best("scale", size={"n": 256}).match == "exact"
    edit("ref.py", "factor * x + w", "w + factor * x")
    assert warptune.tune("scale.yaml", size={"n": 64}).targets[0].reused == 0


def test_a_variant_that_is_right_only_for_the_first_inputs_or_the_tuned_size_is_found():
    edit("scale.yaml", "WAY: [0, 1]", "WAY: [2]")
    with pytest.raises(warptune.NoAnswerError, match=r"on fresh inputs, y\[0\]|no variant passed"):
        warptune.tune("scale.yaml", size={"n": 64})

    edit("scale.yaml", "WAY: [2]", "WAY: [3]")
    assert "n=63" in " ".join(warptune.tune("scale.yaml", size={"n": 64}).targets[0].warnings)


def test_an_exception_shows_the_users_own_traceback_and_exits_2():
    edit("ref.py", '{"y": factor * x + w}', "1 / 0")
    ended = command("check", "scale.yaml")

    assert ended.returncode == 2
    assert "scale.yaml:12: verify.reference: answer at n=64: it raised an exception" in ended.stderr
    assert 'ref.py", line 9, in answer' in ended.stderr
    assert "ZeroDivisionError" in ended.stderr
    assert "runner" not in ended.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def answer(", "def other(", "ref.py has no function named answer"),
        ("(x, w,", "(x, v, w,", "its parameter v is none of y, x, w, count, factor, n"),
        ('{"y":', '{"z":', "it returned 'z', which is none of the arrays that it can give: y"),
        ('{"y": factor * x + w}', "{}", "answer returned nothing for the output y"),
        ('{"y": factor * x + w}', "None", "it returned NoneType, and not a dict"),
        ("uniform(1, 2, n)", "uniform(1, 2, 5)", "scale.yaml:11: inputs: make at n=64: it returned 5 elements for x"),
        ("import numpy as np", "import numpy as", "SyntaxError"),
        ("import numpy as np", "import os; os._exit(7)", "ended with status 7 before it returned"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    edit("ref.py", old, new)
    with pytest.raises(warptune.InputError) as raised:
        warptune.check("scale.yaml")
    assert message in str(raised.value)


def test_a_missing_numpy_or_python_is_one_clear_error(folder):
    bare = folder / "bare-python"
    bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)

    for python, message in ((bare, "has no NumPy"), (folder / "absent", "set WARPTUNE_PYTHON")):
        ended = command("check", "scale.yaml", python=python)
        assert (ended.returncode, len(ended.stderr.splitlines())) == (3, 1)
        assert message in ended.stderr


@pytest.mark.parametrize(
    ("kind", "dtype"),
    [
        ("bfloat16", ml_dtypes.bfloat16),
        ("float8_e4m3", ml_dtypes.float8_e4m3fn),
        ("float8_e5m2", ml_dtypes.float8_e5m2),
    ],
)
def test_types_that_numpy_lacks_are_rounded_and_widened_as_ml_dtypes_does(kind, dtype):
    generator = np.random.default_rng(1)
    ties = np.arange(-512, 512) / 32
    values = np.concatenate([ties, generator.normal(size=3000) * 10.0 ** generator.uniform(-6, 2, 3000)]).astype("f4")
    np.save("values.npy", values)
    Path("ref.py").write_text("""import numpy as np
def make(seed):
    return {"x": np.load("values.npy")}
def answer(x):
    np.save("seen.npy", x)
    return x
""")
    arguments = [{"name": name, "type": kind, "length": values.size, "output": name == "y"} for name in "yx"]
    written = {"name": "n", "kernel": {"source": "scale.c", "function": "scale"}, "parameters": {"WAY": 0}}
    written |= {"arguments": arguments, "inputs": "ref.py:make", "verify": {"reference": "ref.py:answer"}}
    Path("n.json").write_text(json.dumps(written))
    warptune.check("n.json")

    np.testing.assert_array_equal(np.load("seen.npy"), values.astype(dtype).astype("f4"))
