# The first variant of timing.yaml, with no flush.
name: timing-warm
kernel: {source: timing.cu, function: KERNEL}
parameters:
  KERNEL: [chase]
launch: {block: 1, grid: 1}
arguments:
  - {name: out, type: int32, length: 2**8, fill: zeros, output: true}
  - {name: next, type: int32, length: 512 * 256, fill: zeros}
  - {name: ignored, type: int32, value: 0}
timing: {cache: warm}
