name: chain
kernel:
  source: gate.cu
  function: chain
parameters:
  BLOCK: [64, 128, 256]
launch:
  block: BLOCK
  grid: 8192 // BLOCK
arguments:
  - {name: out, type: uint32, length: 8192, output: true}
  - {name: mask, type: uint32, value: 0}
