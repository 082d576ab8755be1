# One variant for each way to fail. The start of each value is the status that it must get.
name: faults-cpu
kernel:
  source: faults-cpu.c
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
    - wrong_result_changed_constant
    - wrong_result_past_end
    - wrong_result_before_start
    - wrong_result_second_run
    - passed_within_tolerance
    - passed_prints
    - compile_error_syntax
    - compile_error_undefined_symbol
    - crashed_segfault
    - crashed_trap
    - crashed_abort
    - crashed_exit
    - timed_out_loop
    - passed_after_all
arguments:
  - {name: out, type: float32, length: n, fill: zeros, output: true}
  - {name: total, type: int32, length: n, fill: index, output: true}
  - {name: in, type: float32, length: n, min: 1, max: 2}
  - {name: count, type: int32, value: n}
constants:
  - {name: scale, type: float32, length: 1, min: 2, max: 3}
baseline: {FAULT: passed_plain}
verify: {rtol: 1.0e-5, atol: 0}
search: {strategy: exhaustive}
limits: {run: 1s}
