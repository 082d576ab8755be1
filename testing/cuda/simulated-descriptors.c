/*
 * Tensor maps and textures for simulated-gpu.c. It is compiled against the real cuda.h, so a struct or constant that the
 * caller has wrong shows here. Each call adds a line to the file that SIMULATED_TRACE names.
 */
#include <cuda.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static CUresult trace(const char* format, ...) {
    va_list values;
    va_start(values, format);
    FILE* file = fopen(getenv("SIMULATED_TRACE"), "a");
    vfprintf(file, format, values);
    va_end(values);
    return fclose(file);
}

static const char* format_name(CUarray_format format) {
    return format == CU_AD_FORMAT_FLOAT ? "float" : format == CU_AD_FORMAT_UNSIGNED_INT8 ? "uint8" : "other";
}

/* Only of two dimensions. An array starts on a page, so the rest of an address is a view's offset. */
CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* shape, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
    if ((size_t)map % 64 || rank != 2 || steps[1] != 1 || interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) return CUDA_ERROR_INVALID_VALUE;
    for (int i = 0; i < CU_TENSOR_MAP_NUM_QWORDS; i++) map->opaque[i] = 1000 * box[1] + i;
    return trace("map of %s at %zu, shape %lu,%lu, stride %lu, box %u,%u%s%s%s\n",
                 type == CU_TENSOR_MAP_DATA_TYPE_BFLOAT16 ? "bfloat16" : "other", (size_t)address % 4096, shape[0], shape[1],
                 strides[0], box[0], box[1], swizzle == CU_TENSOR_MAP_SWIZZLE_64B ? ", swizzle 64" : "",
                 promotion == CU_TENSOR_MAP_L2_PROMOTION_L2_256B ? ", promotion 256" : "",
                 fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA ? ", NaN" : "");
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
    *array = (CUarray)77;
    return trace("array of %u %s, %zu by %zu by %zu, flags %u\n", shape->NumChannels, format_name(shape->Format), shape->Width,
                 shape->Height, shape->Depth, shape->Flags);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
    if (copy->srcMemoryType != CU_MEMORYTYPE_DEVICE || !copy->srcDevice || copy->dstMemoryType != CU_MEMORYTYPE_ARRAY ||
        copy->dstArray != (CUarray)77) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    return trace("copy of %zu bytes by %zu by %zu, pitch %zu, height %zu\n", copy->WidthInBytes, copy->Height, copy->Depth,
                 copy->srcPitch, copy->srcHeight);
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* sampling,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
    *texture = 88;
    if (resource->flags || view || sampling->reserved[11]) return CUDA_ERROR_INVALID_VALUE;
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR) {
        return trace("texture of %u %s, %zu bytes\n", resource->res.linear.numChannels, format_name(resource->res.linear.format),
                     resource->res.linear.sizeInBytes);
    }
    if (resource->resType != CU_RESOURCE_TYPE_ARRAY || resource->res.array.hArray != (CUarray)77) return CUDA_ERROR_INVALID_VALUE;
    return trace("texture of the array%s%s%s%s\n", sampling->addressMode[1] == CU_TR_ADDRESS_MODE_MIRROR ? ", mirror" : "",
                 sampling->filterMode == CU_TR_FILTER_MODE_LINEAR ? ", linear" : "",
                 sampling->flags & CU_TRSF_NORMALIZED_COORDINATES ? ", normalized" : "",
                 sampling->flags & CU_TRSF_READ_AS_INTEGER ? ", integers" : "");
}

CUresult cuTexObjectDestroy(CUtexObject texture) { return texture == 88 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }
CUresult cuArrayDestroy(CUarray array) { return array == (CUarray)77 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }
