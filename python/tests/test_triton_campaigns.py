"""Campaigns whose source is Triton: real compiles, and launches under the simulated driver."""

import json
import os
import struct
import subprocess
from pathlib import Path

import pytest

import warptune
from warptune.engine import launcher

pytest.importorskip("triton", reason="needs Triton")
# No kernel runs, which draws warnings about the outputs.
pytestmark = pytest.mark.filterwarnings("ignore::warptune.TuningWarning")
CONFIGS = Path(__file__).parents[2] / "configs/triton"
HEAD = "import triton\nimport triton.language as tl\n"
SCALE = (
    HEAD
    + """
@triton.jit
def scale(y, x, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, 2 * tl.load(x + at, at < n), at < n)
"""
)


def array(name, kind="float32", length="n", **more):
    return {"name": name, "type": kind, "length": length, **more}


def scalar(name, value, kind="int32"):
    return {"name": name, "type": kind, "value": value}


def campaign(function="scale", **keys):
    return {
        "name": "k",
        "kernel": {"source": "k.py", "function": function},
        "sizes": {"n": 4096},
        "parameters": {"BLOCK": 1024},
        "launch": {"grid": "ceil_div(n, BLOCK)"},
        "arguments": [array("y", output=True), array("x"), scalar("n", "n")],
        "verify": {"sanitize": False, "other_sizes": False},
    } | keys


def engine(*words, status=0):
    done = subprocess.run([launcher(), *words], capture_output=True, text=True, check=False, env=os.environ | python())
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def python():
    return warptune.engine.engine_environment()


def refusal(source=SCALE, **keys):
    with pytest.raises(warptune.InputError) as error:
        warptune.check(campaign(**keys), files={"k.py": source}, compile=True)
    return str(error.value)


def test_a_launch_has_what_triton_passes_and_no_more(trace):
    source = (
        HEAD
        + """
@triton.heuristics({"EVEN": lambda given: given["n"] % given["BLOCK"] == 0})
@triton.jit
def traced_9(y, x, one, bias, n, huge, factor, flag, keep, MODE: tl.constexpr, T: tl.constexpr, BLOCK: tl.constexpr,
             EVEN: tl.constexpr):
    tl.static_assert(EVEN and MODE == "fast" and bias is None and T == tl.float16)
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK) * one
    tl.store(y + at, tl.load(x + at, tl.load(keep + at)) * factor + huge + n, flag)
"""
    )
    arguments = [
        array("whole"),
        array("y", output=True),
        {"name": "x", "view": {"of": "whole", "offset": 3}},
        *(scalar("one", 1), scalar("n", "n"), scalar("huge", "-2**33", "int64"), scalar("factor", 2, "float64")),
        *(scalar("flag", True, "bool"), array("keep", "bool")),
    ]
    kernel = {"source": "k.py", "function": "traced_9", "arguments": [each["name"] for each in arguments[1:]]}
    parameters = {"BLOCK": 1024, "bias": "None", "MODE": "fast", "T": "tl.float16", "num_warps": 2, "num_ctas": 2}

    file = campaign(kernel=kernel, arguments=arguments, parameters=parameters)

    runs = [warptune.tune(file, files={"k.py": source}, fresh=True) for _ in range(2)]

    assert [run.compiled for run in runs] == [1, 0]
    (two,) = struct.unpack("<i", struct.pack("<f", 2))
    (launch,) = trace()
    assert launch.startswith("traced_9 grid 8,1 block 64 ")
    assert launch.endswith(f": @0 @12 4096 {-(2**33)} {two} 1 @0 0 0")


def test_descriptors_get_the_compilers_layout_and_its_own_scratch_memory(trace):
    source = (
        HEAD
        + """
@triton.jit
def traced_8(y, x_map, BLOCK: tl.constexpr):
    y_map = tl.make_tensor_descriptor(y, [64, 64], [64, 1], [BLOCK, 32])
    y_map.store([0, 0], x_map.load([0, 0]))
"""
    )
    arguments = [
        *(array("y", "bfloat16", output=True), array("x", "bfloat16")),
        {"name": "x_map", "tensor_map": {"of": "x", "shape": [32, 96], "strides": [128, 1], "box": ["BLOCK", 32]}},
    ]
    kernel = {"source": "k.py", "function": "traced_8", "arguments": ["y", "x_map"]}

    warptune.tune(campaign(kernel=kernel, arguments=arguments, parameters={"BLOCK": 16}), files={"k.py": source})

    assert "map of bfloat16 at 0, shape 96,32, stride 256, box 32,16, swizzle 64" in trace()
    # The simulated driver starts a map with a thousand times its box's rows.
    assert any(line.endswith(": @0 16000 32 96 128 1 @0 0") for line in trace())


def test_each_way_to_fail_is_that_variants_result_in_tritons_words(trace):
    source = (
        HEAD
        + """
@triton.jit
def faulty(y, x, n, BLOCK: tl.constexpr):
    tl.static_assert(BLOCK != 32, "not 32")
    at = tl.arange(0, BLOCK)[:, None] * 256 + tl.arange(0, 256)[None, :]
    tl.store(y + at, tl.trans(tl.trans(tl.load(x + at))))
    if BLOCK == 256:
        tl.store(y + at, tl.dot(tl.load(x + at), tl.load(y + at)))
"""
    )
    keys = {
        "parameters": {"BLOCK": [16, 24, 32, 256], "num_warps": [8, 1, 16]},
        "constraints": ["BLOCK == 16 or num_warps == 8"],
        "limits": {"run": "1s"},
    }

    run = warptune.tune(campaign("faulty", **keys), files={"k.py": source})

    found = {tuple(each.config.values()): (each.status, each.message) for each in run.results()}
    assert [found[16, warps][0] for warps in (8, 1, 16)] == ["passed", "timed_out", "crashed"]
    assert found[24, 8][0] == "compile_error"
    assert found[24, 8][1].startswith("k.py:7: arange's range must be a power of 2")
    assert found[32, 8][1].startswith("k.py:6: not 32")
    assert found[256, 8][0] == "launch_error"
    assert found[256, 8][1].startswith("out of resource: shared memory, Required: ")
    assert f"Hardware limit: {227 << 10}." in found[256, 8][1]


def test_steps_have_a_cubin_each_and_sizes_get_their_own_specialisation(trace):
    source = SCALE.replace("def scale", "def traced_4") + SCALE.replace("def scale", "def wide")
    step = {"arguments": ["y", "x", "n"], "launch": {"grid": "sm_count"}}
    keys = {
        "kernel": {"source": "k.py"},
        "sizes": {"n": [1, 32]},
        "parameters": {"BLOCK": 1024, "num_warps": [4, 8]},
        "steps": [{"function": "traced_4", **step}, {"function": "wide", "repeat": 2, **step}],
    }
    steps = campaign(**keys)
    del steps["launch"]

    run = warptune.tune(steps, files={"k.py": source})

    assert [target.best.config["num_warps"] for target in run.targets] == [8, 8]
    assert [round(target.best.time_us) for target in run.targets] == [200, 200]
    assert {
        "traced_4 grid 4,1 block 128 shared 0: @0 @0 0 0",
        "traced_4 grid 4,1 block 128 shared 0: @0 @0 32 0",
    } < trace()


def test_only_what_the_kernel_needs_of_its_modules_is_run_and_an_edit_to_one_counts(folder, trace):
    files = {
        "lib/__init__.py": "import no_such_module\n",
        "lib/math/__init__.py": HEAD + "from .factors import *\n@triton.jit\ndef twice(x):\n    return x * TWO\n",
        "lib/math/factors.py": HEAD + "TWO = tl.constexpr(2)\nraise SystemExit\n",
        "lib/ops/k.py": SCALE.replace("2 * tl.load(x + at, at < n)", "math.twice(tl.load(x + at, at < n))").replace(
            "@triton.jit", "import torch_that_is_missing\nfrom .. import math\n@missing.autotune(1)\n@triton.jit"
        )
        + "x = torch_that_is_missing.rand(8)\nscale[(1,)](x, x, 8)\n",
        "lib/ops/__init__.py": "",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    scale = campaign(kernel={"source": "lib/ops/k.py", "function": "scale"})

    assert [warptune.tune(scale).targets[0].reused for _ in range(2)] == [0, 1]
    (folder / "lib/math/factors.py").write_text(HEAD + "\nTWO = tl.constexpr(1 / 0)\n")
    with pytest.raises(warptune.InputError, match=r"lib/math/factors.py:4: ZeroDivisionError"):
        warptune.tune(scale)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"launch": {"grid": 1, "block": 128}}, "launch.block: a block has 32 * num_warps threads"),
        ({"parameters": {"num_warps": 4}, "launch": {"grid": 1}}, "scale takes BLOCK, which the campaign lacks"),
        ({"function": "scales"}, "k.py has no @triton.jit function named scales"),
        ({"arguments": [array("x"), array("out", output=True), scalar("n", 1)]}, "not its own in order: y, x, n"),
        ({"arguments": [array("y", output=True), array("x"), scalar("n", "sm_count")]}, "only parameters and sizes"),
        ({"source": SCALE + "def broken(:\n"}, "k.py:8: "),
    ],
)
def test_a_mistake_is_named(keys, message):
    assert message in refusal(**keys)


def test_pytorch_is_imported_only_for_a_kernel_that_needs_it():
    pytest.importorskip("torch", reason="needs PyTorch")
    source = (
        HEAD
        + """
import sys

@triton.constexpr_function
def loaded():
    return "torch" in sys.modules

@triton.jit
def scale(y, x, n, BLOCK: tl.constexpr):
    tl.static_assert(not loaded(), "it is loaded")
"""
    )
    warptune.check(campaign(), files={"k.py": source}, compile=True)
    assert "it is loaded" in refusal(source.replace("import sys", "from torch import sys"))


def test_a_python_that_starts_with_pytorch_keeps_it(folder, monkeypatch):
    pytest.importorskip("torch", reason="needs PyTorch")
    (folder / "sitecustomize.py").write_text("import torch\n")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    source = SCALE.replace("2 *", "TWO *") + "import torch\nTWO = tl.constexpr(torch.float16.itemsize)\n"
    assert warptune.check(campaign(), files={"k.py": source}, compile=True).variants == 1


def test_arguments_may_have_other_names_if_they_are_in_order():
    arguments = [array("out", output=True), array("in"), scalar("count", "n")]

    assert (
        warptune.check(campaign(arguments=arguments), files={"k.py": SCALE}, compile=True, arch="sm_80").variants == 1
    )


def test_a_parameter_that_changes_nothing_is_named():
    parameters = {"BLOCK": [256, 1024], "num_stages": [1, 2], "BLOKC": [1, 2]}

    warnings = "\n".join(warptune.check(campaign(parameters=parameters), files={"k.py": SCALE}, compile=True).warnings)

    assert "num_stages" in warnings
    assert "BLOKC" in warnings
    assert "BLOCK " not in warnings


@pytest.mark.parametrize("name", ["matmul", "matmul-tma"])
def test_the_case_studies_compile(name):
    assert warptune.check(CONFIGS / f"{name}.yaml", compile=True).variants > 10


def test_init_drafts_what_compiles(folder):
    (folder / "scale.py").write_text(SCALE)

    engine("init", "scale.py")
    engine("init", CONFIGS / "rmsnorm.py", "-o", "rms.yaml")
    engine("init", CONFIGS / "matmul.py", "-o", "product.yaml", "--function", "matmul")

    draft = (folder / "scale.yaml").read_text()
    assert "{name: y, type: float32, length: n, output: true}" in draft
    assert "{name: x, type: float32, length: n}" in draft
    assert "grid: ceil_div(n, BLOCK)" in draft
    assert "choose with --function: matmul, matmul_tma" in engine(
        "init", CONFIGS / "matmul.py", "-o", "m.yaml", status=2
    )


def test_doctor_names_the_triton_and_says_if_it_is_untried_or_missing(folder, monkeypatch):
    def finding():
        return next(each for each in json.loads(engine("doctor", "--json")) if each["subject"] == "Triton")

    assert "untried" not in finding()["detail"]
    (folder / "sitecustomize.py").write_text("import triton\ntriton.__version__ = '3.9.0'\n")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    assert finding()["detail"].startswith("triton 3.9.0 (untried; 3.5 and 3.6 are supported)")
    (folder / "sitecustomize.py").write_text("import sys\nsys.modules['triton'] = None\n")
    assert not finding()["ok"]
    assert "WARPTUNE_PYTHON" in finding()["fix"]


def test_the_files_for_vllm_have_its_names_and_keys(folder, trace):
    names = ["BLOCK_SIZE_M", "BLOCK_SIZE_N", "BLOCK_SIZE_K", "GROUP_SIZE_M"]
    more = ", ".join(f"{name}: tl.constexpr" for name in [*names, "use_fp8_w8a8", "group_n", "group_k"])
    source = SCALE.replace("def scale(y, x, n,", f"def wide(y, x, n, {more},")
    parameters = dict(zip(names, (16, 32, 64, 1), strict=True)) | {"num_warps": [4, 8], "num_stages": 3}
    fixed = {"BLOCK": 1024, "use_fp8_w8a8": True, "group_n": 128, "group_k": 64}
    sizes = {"n": 4096, "E": 8, "N": 14336, "M": [1, 1536]}
    warptune.tune(campaign("wide", sizes=sizes, parameters=parameters | fixed), files={"k.py": source})

    warptune.export("k", folder / "configs", "vllm")

    (file,) = (folder / "configs").iterdir()
    assert file.name == "E=8,N=14336,device_name=Simulated_first,dtype=fp8_w8a8,block_shape=[128,64].json"
    assert json.loads(file.read_text()) == dict.fromkeys(["1", "1536"], parameters | {"num_warps": 8})
