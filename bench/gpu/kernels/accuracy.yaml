name: accuracy
kernel:
  source: accuracy.cu
  function: stream
sizes:
  about_us: [5, 40, 2000] # on an H100
parameters:
  BLOCK: [256]
launch:
  block: BLOCK
  grid: (2 ** 20 if about_us == 5 else 2 ** 24) // (4 * BLOCK)
arguments:
  - {name: out, type: uint32, length: 2 ** 20 if about_us == 5 else 2 ** 24, fill: zeros, output: true}
  - {name: in, type: uint32, length: 2 ** 20 if about_us == 5 else 2 ** 24}
  - {name: steps, type: int32, value: 2000 if about_us == 2000 else 1}
