# Variants that are right while they are timed. The start of each value is the status that it must get.
# A stray read whose value is dropped is not among them: finding it takes an unmapped page, which OpenCL cannot give.
name: finalists-opencl
kernel:
  source: finalists-opencl.cl
  function: finalists
sizes:
  n: 512
parameters:
  FAULT:
    - passed_plain
    - passed_reordered_sum
    - wrong_result_loses_term
    - wrong_result_reads_past_end
    - wrong_result_reads_before_start
    - wrong_result_writes_far
    - wrong_result_at_also_at
    - passed_drops_tail    # wins, but must not be given for another size
    - passed_needs_zeros   # stands in for it, but must not pass the check of initial contents
launch:
  block: 64
  grid: ceil_div(n, 64)
arguments:
  - {name: kept, type: float32, length: n, fill: zeros, output: true}
  - {name: sums, type: float32, length: n, output: true}
  - {name: in, type: float32, length: n, min: -1, max: 1}
  - {name: weights, type: float32, length: 1024, min: -1, max: 1}
  - {name: count, type: int32, value: n}
baseline: {FAULT: passed_plain}
verify: {also_at: [{n: 7}]}
# Only what would be handed out is checked, so the faults must come first. A fixed order holds on a busy machine too.
metrics:
  rank: "1 if 'wrong' in FAULT else 2 if 'tail' in FAULT else 3 if 'zeros' in FAULT else 4"
objective: {minimize: rank}
search: {strategy: exhaustive}
