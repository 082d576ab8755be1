# Steps and views. The start of each value is the status that it must get.
name: operations-cpu
kernel: {source: operations-cpu.c}
parameters:
  FAULT:
    - passed_two_steps
    - passed_repeats_over_views
    - wrong_result_first_step
    - wrong_result_past_scratch_in_first_step
    - crashed_second_step
arguments:
  - {name: out, type: float32, length: 2048, output: true, rtol: 0, atol: 0}
  - {name: in, type: float32, length: 2048, fill: normal}
  - {name: work, type: float32, length: 2048, scratch: true}
  - {name: in_part, view: {of: in, offset: 512 * step}}
  - {name: work_part, view: {of: work, offset: 512 * step}}
  - {name: whole, type: int32, value: 2048}
  - {name: quarter, type: int32, value: 512}
steps:
  - {function: copy, when: "'views' not in FAULT", arguments: [work, in, whole]}
  - {function: copy, when: "'views' in FAULT", repeat: 4, arguments: [work_part, in_part, quarter]}
  - {function: twice, arguments: [out, work, whole]}
baseline: {FAULT: passed_two_steps}
search: {strategy: exhaustive}
