name: accuracy
kernel:
  source: accuracy.cu
  function: stream
sizes:
  about_us: [2, 5, 40, 2000] # on an H200
parameters:
  BLOCK: [256]
launch:
  block: BLOCK
  grid: (2 ** (10 if about_us == 2 else 20) if about_us <= 5 else 5 * 2 ** 22) // (4 * BLOCK)
arguments:
  - {name: out, type: uint32, length: 2 ** (10 if about_us == 2 else 20) if about_us <= 5 else 5 * 2 ** 22, fill: zeros, output: true}
  - {name: in, type: uint32, length: 2 ** (10 if about_us == 2 else 20) if about_us <= 5 else 5 * 2 ** 22}
  - {name: steps, type: int32, value: 1600 if about_us == 2000 else 1}
