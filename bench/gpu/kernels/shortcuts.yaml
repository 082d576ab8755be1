# Ways to be fast and wrong, one for each value of the size `way`. sections/checks.py names them.
name: shortcuts
kernel: {source: shortcuts.cu, function: shortcuts}
sizes:
  way: range(1, 9)
  n: 2**16
parameters:
  FAST: [0, 1]
  WAY: way
launch: {block: 256, grid: "ceil_div(n, 256)"}
arguments:
  - {name: out, type: float32, length: n, fill: zeros, output: true}
  - {name: in, type: float32, length: n}
  - {name: count, type: int32, value: n}
