name: hopper-bf16
description: A product of bf16 matrices with TMA and wgmma, beside cuBLAS. It needs sm_90.
kernel: {source: hopper.cu, function: product, arguments: [c, a_map, b_map, rows, columns, depth]}
sizes:
  - {m: 1024, n: 1024, k: 4096}
  - {m: 4096, n: 4096, k: 4096}
parameters:
  GROUPS: [1, 2]
  TILE_N: [128, 256]
  STAGES: [2, 3, 4, 5, 6]
  L2: [0, 128, 256]
constraints:
  - n % 2 == 0
  - STAGES * (64 * GROUPS + TILE_N) * 128 <= 225 * 1024
launch:
  block: 128 * GROUPS + 32
  grid: ["ceil_div(n, TILE_N)", "ceil_div(m, 64 * GROUPS)"]
  shared_bytes: STAGES * (64 * GROUPS + TILE_N) * 128 + 1024
arguments:
  - {name: c, type: bfloat16, length: m * n, output: true}
  - {name: a, type: bfloat16, length: m * k, fill: normal}
  - {name: b, type: bfloat16, length: n * k, fill: normal}
  - {name: a_map, tensor_map: {of: a, shape: [m, k], box: [64 * GROUPS, 64], swizzle: 128, l2_promotion: L2}}
  - {name: b_map, tensor_map: {of: b, shape: [n, k], box: [TILE_N, 64], swizzle: 128, l2_promotion: L2}}
  - {name: rows, type: int32, value: m}
  - {name: columns, type: int32, value: n}
  - {name: depth, type: int32, value: k}
baseline: {GROUPS: 1, TILE_N: 128, STAGES: 2, L2: 0}
verify:
  reference:
    source: cublas.cu
    function: product
    call: host
    arguments: [c, a, b, rows, columns, depth]
    options: [-lcublasLt]
metrics:
  tflops: 2 * m * n * k / time / 1e12
