# Structs, scratch memory and the kinds of launch. The start of each value is the status that it must get.
name: passing
kernel:
  source: passing.cu
  function: passing
parameters:
  FAULT:
    - passed_plain
    - passed_struct_and_vectors
    - passed_grid_from_device
    - passed_cooperative
    - passed_carveout
    - passed_cluster
    - passed_cluster_in_source
    - wrong_result_past_scratch
    - wrong_result_answer_in_scratch
    - launch_error_cooperative_too_large
    - launch_error_grid_from_device
    - launch_error_cluster_uneven
    - launch_error_scratch_too_large
launch:
  block: 128
  grid: &blocks >-
    sm_count * blocks_per_sm if FAULT in ('passed_grid_from_device', 'passed_cooperative')
    else sm_count * blocks_per_sm + 1 if FAULT == 'launch_error_cooperative_too_large'
    else sm_count // 100000 if FAULT == 'launch_error_grid_from_device' else 8
  cluster: &cluster >-
    4 if FAULT == 'passed_cluster' else 2 if FAULT == 'passed_cluster_in_source'
    else 3 if FAULT == 'launch_error_cluster_uneven' else 1
  cooperative: FAULT in ('passed_cooperative', 'launch_error_cooperative_too_large')
  carveout: 100 if FAULT == 'passed_carveout' else -1
arguments:
  - name: sum
    type: int32
    output_length: 1
    length: >-
      1 + (sm_count * blocks_per_sm if FAULT in ('passed_grid_from_device', 'passed_cooperative')
      else 2**37 if FAULT == 'launch_error_scratch_too_large' else 8)
  - name: task
    fields:
      - {name: tag, type: int8, value: 7}
      - {name: weights, type: float4, value: [0.5, 1, 2, 4]}
      - name: in
        fields:
          - {name: values, type: int32, length: 1000, max: 1000}
          - {name: count, type: int16, value: 1000}
      - {name: factors, type: float64, value: [1.5, -2.25]}
      - {name: finished, type: uint32, length: 1, fill: zeros, scratch: true}
      - {name: echo, type: float32, length: 9, fill: -1, output: true}
  - {name: offset, type: int2, value: [3, -4]}
  - {name: blocks, type: int32, value: *blocks}
  - {name: cluster, type: int32, value: *cluster}
baseline: {FAULT: passed_plain}
search: {strategy: exhaustive}
limits: {run: 1s}
