# Host functions. The start of each value is the status that it must get. It needs nvcc, so selftest leaves it out.
name: host
kernel: {source: host.cu, function: launch, call: host}
parameters:
  FAULT:
    - passed_launch
    - passed_joined_stream
    - passed_synchronising
    - wrong_result_other_stream
    - wrong_result_unjoined_stream
    - wrong_result_past_the_end
    - launch_error_refused_launch
    - launch_error_status
    - launch_error_exception
    - crashed_kernel
    - crashed_on_the_host
    - crashed_exit
    - timed_out_on_the_host
arguments:
  - {name: out, type: float32, length: 1000, output: true}
  - {name: in, type: float32, length: 1000}
  - {name: count, type: int32, value: 1000}
baseline: {FAULT: passed_launch}
search: {strategy: exhaustive}
limits: {run: 3s}
