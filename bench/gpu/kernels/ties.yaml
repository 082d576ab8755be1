name: ties
kernel:
  source: ties.cu
  function: chain
sizes:
  run: range(20)
  gain: [0, 1]
parameters:
  COPY: range(1, 101)
launch:
  block: 128
  grid: 64
arguments:
  - {name: out, type: uint32, length: 128 * 64, fill: zeros, output: true}
  - {name: seed, type: uint32, value: run}
  - {name: planted, type: int32, value: 3 + 5 * run if gain else 0}
  - {name: mask, type: uint32, value: 0}
