# Steps. The start of each value is the status that it must get.
name: operations-opencl
kernel: {source: operations-opencl.cl}
parameters:
  FAULT:
    - passed_two_steps
    - passed_repeats
    - wrong_result_first_step
    - wrong_result_past_scratch_in_first_step
    - launch_error_second_step
arguments:
  - {name: out, type: float32, length: 2048, output: true, rtol: 0, atol: 0}
  - {name: in, type: float32, length: 2048, fill: normal}
  - {name: work, type: float32, length: 2048, scratch: true}
  - {name: first, type: int32, value: 512 * step}
steps:
  - function: copy
    repeat: 4 if FAULT == 'passed_repeats' else 1
    arguments: [work, in, first]
    launch: {block: 32, grid: 16 if FAULT == 'passed_repeats' else 64}
  - function: twice
    arguments: [out, work]
    launch: {block: 16 if FAULT == 'launch_error_second_step' else 32, grid: 64}
baseline: {FAULT: passed_two_steps}
search: {strategy: exhaustive}
