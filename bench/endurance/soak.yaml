# Each value of FAULT is the status that it must get.
name: soak
kernel: {source: soak.c, function: soak}
sizes: {n: 2**16}
parameters:
  FAULT: [passed, crashed, timed_out, wrong_result, compile_error]
  IGNORED: range(20)
arguments:
  - {name: out, type: float32, length: n, fill: zeros, output: true}
  - {name: in, type: float32, file: in.npy}
  - {name: count, type: int32, value: n}
baseline: {FAULT: passed, IGNORED: 0}
limits: {run: 1s}
