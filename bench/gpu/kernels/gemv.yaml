name: gemv
kernel: {source: gemv.cu, function: gemv}
sizes: {rows: 8192, columns: 1024}
parameters:
  BLOCK: range(32, 513, 32)
  LANES: [4, 8, 16, 32]
  ROWS: [1, 2, 3, 4]
  VEC: [1, 2, 4]
  UNROLL: [1, 2, 4, 8]
constraints:
  - columns % VEC == 0
launch:
  block: BLOCK
  grid: ceil_div(rows, BLOCK // LANES * ROWS)
arguments:
  - {name: y, type: float32, length: rows, fill: zeros, output: true}
  - {name: a, type: float32, length: rows * columns, min: 0, max: 1}
  - {name: x, type: float32, length: columns, min: 0, max: 1}
  - {name: m, type: int32, value: rows}
  - {name: n, type: int32, value: columns}
baseline: {BLOCK: 256, LANES: 32, ROWS: 1, VEC: 1, UNROLL: 1}
verify: {rtol: 0.0001}
