# One variant for each way to fail. The start of each value is the status that it must get.
name: faults-opencl
kernel:
  source: faults-opencl.cl
  function: faults
sizes:
  n: 1000
parameters:
  FAULT:
    - passed_plain
    - wrong_result_stale
    - wrong_result_one_element
    - wrong_result_nan
    - wrong_result_changed_input
    - wrong_result_past_end
    - wrong_result_before_start
    - passed_within_tolerance
    - passed_prints
    - passed_local_16k
    - launch_error_local_1g
    - launch_error_local_missing
    - launch_error_empty_grid
    - launch_error_group_too_large
    - launch_error_required_size
    - compile_error_syntax
    - crashed_illegal_address
    - timed_out_loop
    - passed_after_all
launch:
  block: 2**20 if FAULT == 'launch_error_group_too_large' else 64
  grid: 0 if FAULT == 'launch_error_empty_grid' else ceil_div(n, 64)
  shared_bytes: >-
    2**14 if FAULT == 'passed_local_16k' else 2**30 if FAULT == 'launch_error_local_1g'
    else 0 if FAULT == 'launch_error_local_missing' else 4
arguments:
  - {name: out, type: float32, length: n, fill: zeros, output: true}
  - {name: total, type: int32, length: n, fill: index, output: true}
  - {name: in, type: float32, length: n, min: 1, max: 2}
  - {name: scale, type: float32, length: 1, min: 2, max: 3}
  - {name: count, type: int32, value: n}
baseline: {FAULT: passed_plain}
verify: {rtol: 1.0e-5, atol: 0}
search: {strategy: exhaustive}
limits: {run: 4s}   # a driver may finish compiling within the first launch
