"""A CUDA script, with the real NVRTC and the simulated driver. No kernel runs, so the source checks its own macros."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from warptune.kernel_tuner import tune_kernel, util
from warptune.kernel_tuner.observers.nvml import NVMLObserver

DRIVER = Path(__file__).parents[2] / "testing" / "cuda" / "simulated-gpu.c"
SOURCE = """
__constant__ float weights[16];

template <typename Real, int Width>
__global__ void weigh(float *y) {
    static_assert(Width == block_size_x && block_size_y == 1 && kernel_tuner == 1, "the block");
    static_assert(grid_size_x == (1000 + 2 * Width - 1) / (2 * Width) && grid_size_y == 3, "the grid");
    static_assert(sizeof(Real) == 4 || loop_unroll_factor_i == 0, "this one is meant to fail");
    extern __shared__ float tile[];
    #pragma unroll loop_unroll_factor_i
    for (int i = 0; i < 4; i++) y[i] = Real(weights[i]) * tile[i];
}
"""


pytestmark = pytest.mark.skipif("CUDA_HOME" not in os.environ, reason="NVRTC is looked for under CUDA_HOME")


@pytest.fixture(autouse=True)
def simulated_gpu(folder, monkeypatch):
    for library in ("libcuda.so.1", "libnvidia-ml.so.1"):
        subprocess.run(["cc", "-shared", "-fPIC", DRIVER, "-o", library], check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(folder))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")


def test_a_templated_kernel_gets_kernel_tuners_macros_and_oversized_blocks_are_left_out():
    results, env = tune_kernel(
        "weigh<real, block_size_x>",
        SOURCE,
        (1000, "rows + 1"),
        [np.zeros(4, np.float32)],
        {"block_size_x": [32, 64, 2048], "real": ["float", "double"], "loop_unroll_factor_i": [0, 2], "rows": [2]},
        grid_div_x=["block_size_x * 2"],
        cmem_args={"weights": np.ones(4, np.float32)},
        smem_args={"size": lambda p: 4 * p["block_size_x"]},
        strategy="random_sample",
        strategy_options={"fraction": 1},
    )

    failed = [each for each in results if "__error__" in each]
    assert [each["block_size_x"] for each in results] == [32] * 4 + [64] * 4
    assert [(each["real"], each["loop_unroll_factor_i"]) for each in failed] == [("double", 2)] * 2
    assert all(isinstance(each["__error__"], util.CompilationFailedConfig) for each in failed)
    assert all("meant to fail" in each["message"] for each in failed)
    # The simulated driver gives every kernel 100 us.
    assert env["best_config"]["time"] == pytest.approx(0.1, rel=0.05)


def test_an_observers_readings_reach_the_metrics_and_an_option_of_nvccs_gets_nvcc():
    observer = NVMLObserver(["nvml_energy", "nvml_power", "temperature", "core_freq"])

    (result,), _ = tune_kernel(
        "one",
        "__global__ void one(float *y) { y[0] = 1; }",
        32,
        [np.zeros(4, np.float32)],
        {"block_size_x": [32]},
        compiler_options=["-O3"],
        observers=[observer],
        metrics={"watts": lambda p: p["nvml_energy"] / (p["time"] / 1000)},
    )

    assert (result["temperature"], result["core_freq"]) == (50, 2000)
    assert result["watts"] == pytest.approx(result["nvml_power"])
    assert result["nvml_energy"] > 0
