import torch, warptune  # Run this in the checkout's top folder. It adds x to res, and puts the RMSNorm of that in out.

def reference(res, x, w, eps):
    res = (torch.as_tensor(res) + torch.as_tensor(x)).bfloat16().float().view(-1, len(w))
    return {"res": res, "out": torch.rms_norm(res, [len(w)], torch.as_tensor(w).float(), eps)}

rows = {"type": "bfloat16", "length": "tokens * hidden", "min": -2, "max": 2}
rms = warptune.tune({
    "name": "rms", "kernel": {"source": "configs/traps/rms.cu", "function": "add_rmsnorm"},
    "sizes": {"tokens": [1, 8, 64, 256, 1024, 8192], "hidden": [4096, 5120, 8192]},
    "parameters": {"BLOCK": [128, 256, 512, 1024], "VEC": [2, 4, 8], "KEEP": [0, 1], "HIDDEN": "hidden"},
    "launch": {"block": "BLOCK", "grid": "tokens"}, "verify": {"reference": reference},
    "arguments": [{"name": "out", **rows, "output": True}, {"name": "res", **rows, "output": True}, {"name": "x", **rows},
                  {"name": "w", "type": "bfloat16", "length": "hidden", "min": 0.5, "max": 1.5},
                  {"name": "eps", "type": "float32", "value": 1e-6}],
}).load()

out, res, x = torch.randn(3, 64, 4096, dtype=torch.bfloat16, device="cuda")
w = torch.rand(4096, dtype=torch.bfloat16, device="cuda")
rms(out, res, x, w, tokens=64, hidden=4096)
with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
    rms(out, res, x, w, tokens=64, hidden=4096)
expected = reference(res, x, w, 1e-6)["out"].bfloat16()
graph.replay()
torch.testing.assert_close(out, expected)
