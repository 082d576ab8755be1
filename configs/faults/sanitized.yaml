# Faults that only compute-sanitizer sees. The start of each value is the status that it must get.
name: sanitized
kernel:
  source: sanitized.cu
  function: sanitized
parameters:
  FAULT:
    - passed_plain
    - wrong_result_race_read_after_write
    - wrong_result_race_write_after_read
    - wrong_result_race_within_warp
    - wrong_result_barrier_divergent
    - wrong_result_past_shared_memory
launch:
  block: 64
  grid: 4
arguments:
  - {name: out, type: float32, length: 256, output: true}
  - {name: in, type: float32, length: 256}
baseline: {FAULT: passed_plain}
search: {strategy: exhaustive}
