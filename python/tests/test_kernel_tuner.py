"""Scripts for Kernel Tuner, with C and OpenCL kernels that really run."""

import ctypes
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import warptune
from warptune.kernel_tuner import RefusedError, file_utils, run_kernel, strategies, tune_kernel, util
from warptune.kernel_tuner.observers.nvml import NVMLObserver

SCALE = """
extern "C" {
void scale(float *y, float *x, float by, int n) {
    for (int i = 0; i < n; i++) { y[i] = by * x[i] + (offset); } // }
    x[0] = unrelated;
}
}
"""
X = np.arange(1, 65, dtype=np.float32)
ARGUMENTS = [np.zeros_like(X), X, np.float32(2), np.int32(X.size)]


def has_opencl():
    try:
        ctypes.CDLL("libOpenCL.so.1")
    except OSError:
        return False
    return True


def passed(results, *names):
    return [tuple(each[name] for name in names) for each in results if "__error__" not in each]


def test_a_script_gets_results_in_milliseconds_with_its_metrics_and_the_best_for_its_objective():
    Path("pause.h").write_text("#include <unistd.h>\n#define PAUSE usleep(1000 * (wait))\n")
    Path("pause.c").write_text('#include "pause.h"\nvoid pause_for(int *y) { PAUSE; y[0] += kernel_tuner; }')
    space = {"wait": [1, 2, 3, 4], "kind": ["a b", "c+d"], "weight": [0.5, 1.5]}

    results, env = tune_kernel(
        "pause_for",
        ["pause.c", "pause.h"],
        1,
        [np.zeros(1, np.int32)],
        space,
        restrictions=["wait != 4", "kind == 'c+d'", lambda p: p["wait"] > 1, lambda wait, weight: wait * weight < 4],
        metrics={"twice": "2 * time", "score": lambda p: np.float64(100) * p["weight"] + p["wait"]},
        objective="score",
        objective_higher_is_better=True,
        iterations=2,
    )

    assert passed(results, "wait", "kind", "weight") == [(2, "c+d", 0.5), (2, "c+d", 1.5), (3, "c+d", 0.5)]
    # A sleep never ends early, however busy the machine is.
    assert all(each["wait"] <= each["time"] < 1000 * each["wait"] for each in results)
    assert all(each["twice"] == 2 * each["time"] for each in results)
    assert env["best_config"] == results[1] == util.get_best_config(results, "score", True)
    assert results[1]["score"] == 152
    file_utils.store_output_file("saved", results, space)
    saved = json.loads(Path("saved.json").read_text())["results"]
    assert saved[2]["configuration"] == {"wait": 3, "kind": "c+d", "weight": 0.5}


def test_with_no_answer_a_configuration_that_differs_from_the_first_cannot_win():
    with pytest.warns(UserWarning, match=r"1 of 2 configurations cannot win.*offset=1"):
        results, env = tune_kernel("scale", SCALE, 64, ARGUMENTS, {"offset": [0, 1], "unrelated": [7]})

    assert isinstance(results[1]["__error__"], util.InvalidConfig)
    assert env["best_config"]["offset"] == 0
    assert env["warptune"]["verified_against"] == "baseline"


def test_only_the_arrays_of_the_answer_are_compared_and_a_wrong_one_raises():
    space = {"offset": [0, 0.001, 1], "unrelated": [7, 8]}

    with pytest.raises(RuntimeError, match=r"failed for offset=1, unrelated=7: arguments\[0\]\[0\] is 3"):
        tune_kernel("scale", SCALE, 64, ARGUMENTS, space, answer=[2 * X, None, None, None], atol=0.01)


def test_a_verify_function_judges_the_winner():
    def verify(answer, outputs, atol):
        assert outputs[1:] == [None] * 3
        return abs(outputs[0].sum() - answer[0]) <= atol

    with pytest.raises(RuntimeError, match="`verify` rejects"):
        space = {"offset": [1], "unrelated": [7]}
        tune_kernel("scale", SCALE, 64, ARGUMENTS, space, answer=[2 * X.sum(), None, None, None], verify=verify)


@pytest.mark.skipif(not has_opencl(), reason="there is no OpenCL loader")
def test_generated_opencl_kernels_whose_partial_sums_differ_are_held_to_their_total():
    def generate(params):
        return f"""
        __kernel void sums(__global float *parts, __global const float *x) {{
            float sum = 0;
            for (int i = get_group_id(0); i < 64; i += {params["groups"]}) sum += x[i];
            if (get_local_id(0) == 0 && get_num_groups(0) == grid_size_x && get_local_size(0) == 4)
                parts[get_group_id(0)] = sum;
        }}"""

    with pytest.warns(warptune.TuningWarning, match="only the winner's total is verified"):
        results, env = tune_kernel(
            "sums",
            generate,
            lambda p: 8 * p["groups"],
            [np.zeros(8, np.float32), X],
            {"groups": [2, 8], "width": [4]},
            grid_div_x=["width", lambda p: 2],
            block_size_names=["width"],
            lang="OpenCL",
        )

    assert passed(results, "groups") == [(2,), (8,)]
    assert env["warptune"]["verified_against"] == "totals"


def test_iterations_are_runs_from_the_same_start_and_a_first_configuration_may_fail_to_compile():
    source = """
    void add(float *y, const float *x, const float *none) {
        _Static_assert(tile < 64, "too large");
        for (int i = 0; i < 64; i++) y[i] += x[i];
    }"""
    arguments = [np.ones_like(X), X, np.zeros(0, np.float32)]

    results, _ = tune_kernel(
        "add",
        source,
        1,
        arguments,
        {"tile": [64, 4]},
        answer=[X + 1, None, None],
        iterations=7,
        strategy=strategies.minimize,
    )

    assert isinstance(results[0]["__error__"], util.CompilationFailedConfig)
    assert passed(results, "tile") == [(4,)]


@pytest.mark.parametrize("weights", [[0, 1], [-1, -2]])
def test_an_objective_that_is_not_positive_is_refused_and_not_ranked_without_its_best(weights):
    space = {"offset": [0], "unrelated": [7], "weight": weights}

    with pytest.raises(RefusedError, match="objective='cost' is not supported: its metric must be above 0"):
        tune_kernel("scale", SCALE, 64, ARGUMENTS, space, metrics={"cost": "weight * time"}, objective="cost")


def test_a_scripts_own_exception_is_raised_unless_a_restriction_excludes_its_cause():
    def generate(params):
        params["note"] = {0: "// none"}[params["offset"]]
        return SCALE + params["note"]

    space = {"offset": [0, 1, 2], "unrelated": [7]}
    restrictions = ["offset < 2", lambda p: {0: True, 1: True}[p["offset"]]]

    with pytest.raises(KeyError, match="1"):
        tune_kernel("scale", generate, 64, ARGUMENTS, space, lang="C", restrictions=restrictions)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objective": "GFLOPS", "metrics": {"GFLOPS": "1 / time"}}, "needs objective_higher_is_better"),
        ({"arguments": [np.zeros(64, np.int32), *ARGUMENTS[1:]], "answer": [X / 2, None, None, None]}, "cannot hold"),
        ({"arguments": [X, X, np.float32("inf"), np.int32(1)]}, r"arguments\[2\] = inf is not supported"),
        ({"kernel_source": SCALE.replace("x[0] =", "auto half = x[1] / 2; x[0] = half +")}, "implicit-int"),
    ],
)
def test_what_would_give_a_wrong_winner_is_an_error(options, message):
    given = {"kernel_source": SCALE, "arguments": ARGUMENTS, "tune_params": {"offset": [0], "unrelated": [7]}}

    with pytest.raises(warptune.InputError, match=message):
        tune_kernel("scale", problem_size=64, **given | options)


def test_run_kernel_returns_every_argument_as_the_kernel_left_it():
    source = "void fill(double *z, short *grid, float *t, int n) { z[1] = SHIFTED; grid[1] = n; t[0] = sizeof(T); }"
    arguments = [np.zeros(2, np.complex128), np.ones((2, 3), np.int16, order="F"), torch.ones(2), np.int32(9)]
    defines = {"SHIFTED": "base + 1", "T": lambda p: p["type"]}

    z, grid, tensor, n = run_kernel("fill", source, 1, arguments, {"base": 4, "type": "long long"}, defines=defines)

    assert z.tolist() == [5j, 0]
    assert grid.tolist() == [[1, 1, 1], [9, 1, 1]]
    assert torch.equal(tensor, torch.tensor([8.0, 1.0]))
    assert n == 9
    assert not arguments[0].any()


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"observers": [object()]}, "observers"),
        ({"observers": [NVMLObserver(["temperature"])]}, "an NVMLObserver of a C function"),
        ({"cache": "cache.json"}, "cache"),
        ({"texmem_args": {"t": X}}, "texmem_args"),
        ({"simulation_mode": True}, "simulation_mode"),
        ({"log": 10}, "log"),
        ({"objectives": {"time": False}}, "objectives"),
        ({"lang": "HIP"}, "lang='HIP'"),
        ({"compiler": "nvc++"}, "compiler='nvc++'"),
        ({"compiler": "g++"}, "compiler='g++'"),
        ({"platform": 1}, "platform=1"),
        ({"parallel": 3}, "parallel=3"),
        ({"strategy": "pso"}, "strategy='pso'"),
        ({"strategy": "mls", "strategy_options": {"restart": True}}, "strategy_options['restart']"),
        ({"objective": "cost", "metrics": {"cost": lambda p: p["offset"] or p["time"]}}, "objective='cost'"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused_by_name(options, name):
    with pytest.raises(RefusedError) as refusal:
        tune_kernel("scale", SCALE, 64, ARGUMENTS, {"offset": [0, 1]}, **options)

    assert str(refusal.value).startswith(f"{name} is not supported: ")


@pytest.mark.skipif(not has_opencl(), reason="there is no OpenCL loader")
def test_energy_on_a_device_that_has_no_counter_is_a_lack_of_the_machine():
    source = "__kernel void fill(__global float *y) { y[get_global_id(0)] = 1; }"
    observers = [NVMLObserver(["nvml_energy"])]

    with pytest.raises(warptune.MachineError, match=r"^NVMLObserver: this device has no energy counter; [^\n]*$"):
        tune_kernel("fill", source, 64, [np.zeros_like(X)], {"block_size_x": [32]}, observers=observers)


def test_without_numpy_the_import_says_so():
    script = "import sys; sys.modules['numpy'] = None; import warptune.kernel_tuner"
    environment = os.environ | {"PYTHONPATH": str(Path(warptune.__file__).parents[1])}

    ended = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False)

    assert ended.stderr.endswith("MachineError: warptune.kernel_tuner needs NumPy: pip install numpy\n")
