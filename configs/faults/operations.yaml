# Steps, views, textures, tensor maps and FP8. The start of each value is the status that it must get.
name: operations
kernel: {source: operations.cu}
parameters:
  FAULT:
    - passed_two_steps
    - passed_repeats_over_views
    - passed_linear_texture
    - passed_texture_with_shape
    - passed_tensor_map
    - passed_tensor_map_by_pointer
    - passed_fp8
    - wrong_result_first_step
    - wrong_result_past_scratch_in_first_step
    - launch_error_second_step
    - crashed_second_step
arguments:
  - {name: out, type: float32, length: 64 * 32, output: true, rtol: 0, atol: 0}
  - {name: spoiled, type: int32, length: 1, fill: zeros, output: true}
  - {name: in, type: float32, length: 64 * 32, fill: normal}
  - {name: e4m3, type: float8_e4m3, length: 64 * 32, min: 2, max: 3}
  - {name: e5m2, type: float8_e5m2, length: 64 * 32, min: -6, max: -4}
  - {name: work, type: float32, length: 64 * 32, scratch: true}
  - {name: in_part, view: {of: in, offset: 512 * step}}
  - {name: work_part, view: {of: work, offset: 512 * step}}
  - {name: linear, texture: {of: in}}
  - {name: image, texture: {of: in, shape: [64, 32]}}
  - {name: map, tensor_map: {of: in, shape: [64, 32], box: [8, 32]}}
  - {name: map_pointer, tensor_map: {of: in, shape: [64, 32], box: [8, 32], by_pointer: true}}
steps:
  - function: copy
    when: "'texture' not in FAULT and 'tensor_map' not in FAULT and 'views' not in FAULT"
    arguments: [work, in]
    launch: &rows {block: 32, grid: 64}
  - {function: copy, when: "'views' in FAULT", repeat: 4, arguments: [work_part, in_part], launch: {block: 32, grid: 16}}
  - {function: fetch, when: FAULT == 'passed_linear_texture', arguments: [work, linear], launch: *rows}
  - {function: fetch, when: FAULT == 'passed_texture_with_shape', arguments: [work, image], launch: *rows}
  - {function: map_by_value, when: FAULT == 'passed_tensor_map', arguments: [work, map], launch: &boxes {block: 32, grid: 8}}
  - {function: map_by_pointer, when: "'by_pointer' in FAULT", arguments: [work, map_pointer], launch: *boxes}
  - function: twice
    arguments: [out, spoiled, work, e4m3, e5m2]
    launch: {block: 2048 if FAULT == 'launch_error_second_step' else 32, grid: 64}
baseline: {FAULT: passed_two_steps}
search: {strategy: exhaustive}
limits: {run: 1s}
