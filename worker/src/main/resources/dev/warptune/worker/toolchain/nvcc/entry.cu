// Goes after a kernel for nvcc. An error here is reported under the file name that NVRTC gives the same error.
#line 1 "__nv_name_map"
__device__ const void* warptune_entry = (const void*)WARPTUNE_FUNCTION;
