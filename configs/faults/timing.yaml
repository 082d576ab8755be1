# `warptune selftest` compares these times with one another. The size is what must be restored before each sample.
name: timing
kernel: {source: timing.cu, function: KERNEL}
sizes:
  n: [2**8, 2**26]
parameters:
  KERNEL: [chase, linger, cycles, empty]
  IGNORED: range(8)
constraints:
  - KERNEL == 'cycles' or IGNORED == 0
launch: {block: 1, grid: 1}
arguments:
  - {name: out, type: int32, length: n, fill: zeros, output: true}
  - {name: next, type: int32, length: 512 * 256, fill: zeros}
  - {name: ignored, type: int32, value: IGNORED}
