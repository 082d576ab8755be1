name: split-k
description: A product with 16 rows, cut along k and added up by a second kernel, beside cuBLAS.
kernel: {source: split-k.cu}
sizes:
  - {n: 1024, k: 4096}
  - {n: 4096, k: 4096}
  - {n: 4096, k: 11008}
parameters:
  SPLIT: [1, 8, 16, 32, 64, 128]
  BLOCK: [128, 64, 256]
  VEC: [1, 2, 4]
  UNROLL: [8, 32]
constraints:
  - n % VEC == 0
arguments:
  - {name: c, type: float32, length: 16 * n, output: true}
  - {name: parts, type: float32, length: SPLIT * 16 * n, scratch: true}
  - {name: a, type: float32, length: 16 * k, fill: normal}
  - {name: b, type: float32, length: k * n, fill: normal}
  - {name: columns, type: int32, value: n}
  - {name: depth, type: int32, value: k}
steps:
  - function: multiply
    when: SPLIT == 1
    arguments: [c, a, b, columns, depth]
    launch: &product {block: BLOCK, grid: ["ceil_div(n, BLOCK * VEC)", SPLIT]}
  - function: multiply
    when: SPLIT > 1
    arguments: [parts, a, b, columns, depth]
    launch: *product
  - function: add_parts
    when: SPLIT > 1
    arguments: [c, parts, columns]
    launch: {block: 128, grid: "ceil_div(16 * n, 128)"}
baseline: {SPLIT: 1, BLOCK: 128, VEC: 1, UNROLL: 8}
verify:
  reference: {source: cublas.cu, function: product, call: host, arguments: [c, a, b, columns, depth], options: -lcublas}
bytes: 4 * (k * n + 16 * k + 16 * n)
