# Structs, vectors and scratch memory. The start of each value is the status that it must get.
name: passing-opencl
kernel:
  source: passing-opencl.cl
  function: passing
parameters:
  FAULT:
    - passed_plain
    - passed_struct_and_vectors
    - passed_length_from_device
    - wrong_result_past_scratch
    - wrong_result_answer_in_scratch
    - launch_error_length_from_device
    - launch_error_scratch_too_large
launch: {block: 1, grid: 1}
arguments:
  - name: sum
    type: int32
    output_length: 1
    length: >-
      1 + (10 * sm_count if FAULT == 'passed_length_from_device'
      else -sm_count if FAULT == 'launch_error_length_from_device'
      else 2**37 if FAULT == 'launch_error_scratch_too_large' else 8)
  - {name: echo, type: float32, length: 7, output: true}
  - {name: in, type: int32, length: 1000, max: 1000}
  - name: task
    fields:
      - {name: tag, type: int8, value: 7}
      - {name: weights, type: float4, value: [0.5, 1, 2, 4]}
      - {name: count, type: int16, value: 1000}
      - {name: factors, type: float64, value: [1.5, -2.25]}
  - {name: offset, type: int2, value: [3, -4]}
  - {name: parts, type: int32, value: 10 * sm_count if FAULT == 'passed_length_from_device' else 8}
baseline: {FAULT: passed_plain}
search: {strategy: exhaustive}
