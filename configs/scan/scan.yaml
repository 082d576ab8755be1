name: scan
description: CUB's prefix sum under other policies than its own.
kernel: {source: scan.cu, function: scan, call: host}
sizes: {n: [1 << 18, 1 << 25]}
parameters:
  POLICY: [library, tuned]
  THREADS: [128, 256, 384, 512]
  ITEMS: [4, 8, 15, 23]
  TRANSPOSE: [1, 0]
constraints:
  - POLICY == 'tuned' or (THREADS == 128 and ITEMS == 4 and TRANSPOSE == 1)
  - TRANSPOSE or ITEMS <= 8
arguments:
  - {name: sums, type: uint32, length: n, output: true}
  - {name: values, type: uint32, length: n, max: 100}
  - {name: workspace, type: uint8, length: &room n // 32 + 4096, scratch: true}
  - {name: workspace_bytes, type: uint64, value: *room}
  - {name: count, type: uint32, value: n}
baseline: {POLICY: library}
bytes: 8 * n
limits: {run: 3s}
