package dev.warptune.worker.cuda;

import static dev.warptune.worker.cuda.Driver.check;

import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.util.Optional;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmemAccessDesc;
import jcuda.driver.CUmemAccess_flags;
import jcuda.driver.CUmemAllocationGranularity_flags;
import jcuda.driver.CUmemAllocationProp;
import jcuda.driver.CUmemAllocationType;
import jcuda.driver.CUmemGenericAllocationHandle;
import jcuda.driver.CUmemLocation;
import jcuda.driver.CUmemLocationType;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** GPU memory in the middle of a reserved range of addresses, so that an access just outside it faults. */
final class FencedMemory {
    private static final long FENCE_PAGES = 32;

    private FencedMemory() {}

    /** Empty where the GPU is full, or its driver does not map memory by hand. */
    static Optional<Device.Fenced> allocate(Gpu gpu, long bytes) throws Failure, DeviceFault {
        if (Driver.attribute(gpu.ordinal(), CUdevice_attribute.CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)
                != 1) {
            return Optional.empty();
        }
        CUmemLocation location = new CUmemLocation();
        location.type = CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
        location.id = gpu.ordinal();
        CUmemAllocationProp kind = new CUmemAllocationProp();
        kind.type = CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
        kind.location = location;
        long[] page = {0};
        check(JCudaDriver.cuMemGetAllocationGranularity(
                page, kind, CUmemAllocationGranularity_flags.CU_MEM_ALLOC_GRANULARITY_MINIMUM));
        long mapped = (bytes + page[0] - 1) / page[0] * page[0];
        long fence = FENCE_PAGES * page[0];

        CUmemGenericAllocationHandle memory = new CUmemGenericAllocationHandle();
        if (JCudaDriver.cuMemCreate(memory, mapped, kind, 0) != CUresult.CUDA_SUCCESS) {
            return Optional.empty();
        }
        CUdeviceptr range = new CUdeviceptr();
        check(JCudaDriver.cuMemAddressReserve(range, mapped + 2 * fence, 0, new CUdeviceptr(), 0));
        long address = Driver.address(range) + fence;
        check(JCudaDriver.cuMemMap(Driver.pointer(address), mapped, 0, memory, 0));
        // The mapping keeps the memory until it is itself removed.
        check(JCudaDriver.cuMemRelease(memory));
        CUmemAccessDesc access = new CUmemAccessDesc();
        access.location = location;
        access.flags = CUmemAccess_flags.CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        check(JCudaDriver.cuMemSetAccess(Driver.pointer(address), mapped, new CUmemAccessDesc[] {access}, 1));
        return Optional.of(new Device.Fenced(new Device.Span(address, mapped), () -> {
            check(JCudaDriver.cuStreamSynchronize(Driver.STREAM));
            check(JCudaDriver.cuMemUnmap(Driver.pointer(address), mapped));
            check(JCudaDriver.cuMemAddressFree(range, mapped + 2 * fence));
        }));
    }
}
