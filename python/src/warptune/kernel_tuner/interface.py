"""`tune_kernel` and `run_kernel`. Their parameters have the names and the order that Kernel Tuner 1.4 gives them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .. import client
from ..engine import options
from ..errors import InputError, warn
from ..results import Result
from . import objective as goal
from . import report, search
from .errors import RefusedError
from .expressions import constraints
from .kernel import Kernel
from .observers.nvml import NVMLObserver
from .source import OPENCL, C
from .space import Params
from .tuning import Tuning
from .verification import Verification

_MOST_THREADS = 1024
_MOST_ITERATIONS = 256
_REFUSED = {
    "texmem_args": "CUDA 12 removed texture references; a campaign can pass a texture object",
    "log": "the engine keeps no such log; verbose=True shows its notes and why each configuration failed",
    "cache": "results go to warptune's store; `warptune import` and `warptune export` read and write cache files",
    "simulation_mode": "`warptune replay` runs a strategy on a cache file",
    "objectives": "a search has one objective",
}


def tune_kernel(
    kernel_name: str,
    kernel_source: Any,
    problem_size: Any,
    arguments: Sequence[Any],
    tune_params: Mapping[str, Iterable[Any]],
    grid_div_x: Any = None,
    grid_div_y: Any = None,
    grid_div_z: Any = None,
    restrictions: Any = None,
    answer: Sequence[Any] | None = None,
    atol: float = 1e-6,
    verify: Callable[..., Any] | None = None,
    verbose: bool = False,
    lang: str | None = None,
    device: int = 0,
    platform: int = 0,
    smem_args: Mapping[str, Any] | None = None,
    cmem_args: Mapping[str, Any] | None = None,
    texmem_args: Any = None,
    compiler: str | None = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, Any] | None = None,
    log: Any = None,
    iterations: int | None = None,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    strategy: Any = None,
    strategy_options: Mapping[str, Any] | None = None,
    cache: Any = None,
    metrics: Mapping[str, Any] | None = None,
    simulation_mode: bool | None = None,
    parallel: bool | int | None = None,
    observers: Any = None,
    objective: str | None = None,
    objective_higher_is_better: bool | None = None,
    objectives: Any = None,
    seed: int | None = None,
) -> tuple[list[Params], dict[str, Any]]:
    """Gives a result for each configuration that was tried, with times in ms, and a dict that holds `best_config`."""
    _refuse(
        texmem_args=texmem_args,
        log=log,
        cache=cache,
        simulation_mode=simulation_mode,
        objectives=objectives,
    )
    if not isinstance(objective, str | None):
        raise RefusedError(f"objective={objective!r}", _REFUSED["objectives"])
    if parallel is not True and parallel not in (None, 0, 1):
        raise RefusedError(f"parallel={parallel}", "parallel=True uses every local GPU")
    if iterations is not None and not 1 <= iterations <= _MOST_ITERATIONS:
        raise RefusedError(f"iterations={iterations}", f"it must be from 1 to {_MOST_ITERATIONS}")
    observers = list(observers or [])
    if not all(isinstance(each, NVMLObserver) for each in observers):
        raise RefusedError("observers", "kernels run in the engine's processes, which serve only an NVMLObserver")
    engine_strategy = search.strategy_of(strategy)
    kernel = Kernel(
        kernel_name,
        kernel_source,
        problem_size,
        arguments,
        tune_params,
        grid_div=(grid_div_x, grid_div_y, grid_div_z),
        block_size_names=block_size_names,
        lang=lang,
        device=device,
        platform=platform,
        smem_args=smem_args,
        cmem_args=cmem_args,
        compiler=compiler,
        compiler_options=compiler_options,
        defines=defines,
    )
    if parallel is True and kernel.language == C:
        raise RefusedError("parallel=True", "C functions that ran at once would disturb each other's times")
    if observers and kernel.language == C:
        raise RefusedError("an NVMLObserver of a C function", "it reads the sensors of the GPU that a kernel runs on")
    if kernel.returns_time:
        warn(f"the time is that of the whole call of {kernel_name}, not the value that it returns")
    verification = Verification(kernel, answer, atol, verify)
    metrics, objective = metrics or {}, objective or "time"
    keys = {
        # An OpenCL device has a limit of its own, which the engine applies.
        "constraints": constraints(restrictions, kernel.space)
        + ([] if kernel.language == OPENCL else kernel.launch.at_most(_MOST_THREADS)),
        "timing": {"cache": "warm", **({"samples": iterations} if iterations else {})},
        **goal.campaign_keys(objective, objective_higher_is_better, metrics, kernel.space),
    }

    def count(campaign: dict[str, Any], files: dict[str, str]) -> int:
        return client.check(campaign, files=files).variants

    budget = search.budget_of(
        engine_strategy, strategy_options or {}, lambda: kernel.ask(count, arguments=verification.arguments(), **keys)
    )
    needs_energy = any(each.needs_energy for each in observers)
    if budget and needs_energy:
        raise RefusedError("an NVMLObserver of energy or power with a budget", "energy is measured in a second search")
    words = options(budget=budget, strategy=engine_strategy, seed=seed, fresh=True)
    words += options(device=None if parallel is True else kernel.device)
    tuning = Tuning(kernel, verification, objective, keys, words, False if quiet else verbose or None)
    run, results = tuning.verified()
    energies = {tuple(each.config.values()): each for each in (tuning.metered() if needs_energy else [])}

    def observe(result: Result) -> Params:
        energy = energies.get(tuple(result.config.values()))
        return {name: value for each in observers for name, value in each.readings(result, energy).items()}

    rows = [report.row(each, kernel.space, metrics, observe) for each in results]
    best = rows[[each.config for each in results].index(run.best.config)]
    env = {
        "device_name": run.targets[0].device,
        "compiler_options": compiler_options,
        "iterations": iterations,
        "best_config": best,
        "warptune": {"run": run.id, "verified_against": verification.against, "checked": run.best.checked},
    }
    if not quiet:
        print(f"Using: {env['device_name']}", *(report.line(each, verbose) for each in rows), sep="\n")
        print(f"Best for {objective}, verified against {verification.against}: {report.line(best, False)}")
    return rows, env


def run_kernel(
    kernel_name: str,
    kernel_source: Any,
    problem_size: Any,
    arguments: Sequence[Any],
    params: Mapping[str, Any],
    grid_div_x: Any = None,
    grid_div_y: Any = None,
    grid_div_z: Any = None,
    lang: str | None = None,
    device: int = 0,
    platform: int = 0,
    smem_args: Mapping[str, Any] | None = None,
    cmem_args: Mapping[str, Any] | None = None,
    texmem_args: Any = None,
    compiler: str | None = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, Any] | None = None,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    log: Any = None,
) -> list[Any]:
    """Runs one configuration once, and gives every argument as it is afterwards. It prints nothing, quiet or not."""
    _refuse(texmem_args=texmem_args, log=log)
    if not isinstance(params, Mapping):
        raise InputError("params must be a dict with one value for each parameter")
    kernel = Kernel(
        kernel_name,
        kernel_source,
        problem_size,
        arguments,
        {name: [value] for name, value in params.items()},
        grid_div=(grid_div_x, grid_div_y, grid_div_z),
        block_size_names=block_size_names,
        lang=lang,
        device=device,
        platform=platform,
        smem_args=smem_args,
        cmem_args=cmem_args,
        compiler=compiler,
        compiler_options=compiler_options,
        defines=defines,
    )
    # Only a PyTorch tensor has new_tensor, and it comes back as one.
    return [
        given.new_tensor(after, device="cpu") if hasattr(given, "new_tensor") else after
        for given, after in zip(arguments, kernel.run(), strict=True)
    ]


def _refuse(**keywords: Any) -> None:
    for name, given in keywords.items():
        if given:
            raise RefusedError(name, _REFUSED[name])
