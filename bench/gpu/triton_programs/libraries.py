"""Calls kernels of Liger-Kernel and flash-linear-attention, which are not part of this project, and prints JSON.

With WINNERS set, it first gives that folder to warptune.apply. Each operation gets the time of its first call, and
whether it agrees with plain PyTorch.
"""

import json
import os
import time

import torch
from fla.modules.l2norm import l2norm
from fla.ops.hgrn import fused_recurrent_hgrn
from fla.ops.utils import chunk_global_cumsum, chunk_local_cumsum, softmax_fwd
from liger_kernel.ops.dyt import LigerDyTFunction

DEVICE = os.environ.get("DEVICE", "cuda")


def random(*shape, dtype=torch.bfloat16):
    return torch.randn(shape, dtype=dtype, device=DEVICE)


def with_gradient(function):
    def both(first, *others):
        first = first.detach().requires_grad_()
        result = function(first, *others)
        return result, *torch.autograd.grad(result, first, result.detach().cos())

    return both


def recurrence(x, gate):
    states = [torch.zeros_like(x[:, 0])]
    for step in range(x.shape[1]):
        states.append(gate[:, step].exp() * states[-1] + x[:, step])
    return torch.stack(states[1:], 1)


def operations():
    """Each is the library's function, the same in PyTorch, and the arguments.

    The shapes have keys that the libraries' own tests meet too.
    """
    single = torch.float32
    yield (
        "dyt",
        with_gradient(LigerDyTFunction.apply),
        with_gradient(lambda x, alpha, gamma, beta: gamma * torch.tanh(alpha * x) + beta),
        (random(2048, 4096, dtype=single), *(random(n, dtype=single) for n in (1, 4096, 4096))),
    )
    for rows, width, dtype in ((12288, 128, single), (4096, 2048, torch.bfloat16)):
        yield (
            f"l2norm of {width}",
            with_gradient(l2norm),
            with_gradient(lambda x: torch.nn.functional.normalize(x.float(), dim=-1).to(x.dtype)),
            (random(rows, width, dtype=dtype),),
        )
    yield (
        "local cumsum",
        lambda g: [chunk_local_cumsum(g, 64)],
        lambda g: [g.unflatten(1, (-1, 64)).cumsum(2).flatten(1, 2)],
        (random(2, 4096, 5, 128, dtype=single),),
    )
    yield (
        "global cumsum",
        lambda g: [chunk_global_cumsum(g)],
        lambda g: [g.cumsum(1)],
        (random(4, 4096, 8, dtype=single),),
    )
    yield "softmax", lambda x: [softmax_fwd(x)], lambda x: [x.float().softmax(-1)], (random(4096, 1024),)
    yield (
        "hgrn",
        lambda x, gate: [fused_recurrent_hgrn(x, gate)[0]],
        lambda x, gate: [recurrence(x, gate)],
        (random(8, 256, 2048, dtype=single), -random(8, 256, 2048, dtype=single).abs()),
    )


def main():
    torch.manual_seed(1)
    if winners := os.environ.get("WINNERS"):
        import warptune

        warptune.apply(winners)
    found = {}
    for name, library, plain, arguments in operations():
        started = time.monotonic()
        results = library(*arguments)
        torch.cuda.synchronize()
        found[name] = {
            "first_s": time.monotonic() - started,
            "right": all(
                torch.allclose(a.float(), b.float(), 2e-2, 2e-2)
                for a, b in zip(results, plain(*arguments), strict=True)
            ),
        }
    print(json.dumps(found))


if __name__ == "__main__":
    main()
