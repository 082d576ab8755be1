"""The few CUDA driver calls that the harness needs. Memory is freed when the process ends; see processes.isolated."""

import numpy as np
from cuda.bindings import driver

Attribute = driver.CUdevice_attribute


def checked(returned):
    status, *results = returned
    if status != driver.CUresult.CUDA_SUCCESS:
        raise RuntimeError(status.name)
    return results[0] if results else None


def attribute(which):
    return checked(driver.cuDeviceGetAttribute(which, 0))


def describe():
    checked(driver.cuInit(0))
    major = attribute(Attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    minor = attribute(Attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    return {
        "device": checked(driver.cuDeviceGetName(128, 0)).split(b"\0")[0].decode(),
        "arch": f"sm_{major}{minor}",
        "cuda": checked(driver.cuDriverGetVersion()),
        "l2_bytes": attribute(Attribute.CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
    }


def open_context():
    checked(driver.cuInit(0))
    checked(driver.cuCtxSetCurrent(checked(driver.cuDevicePrimaryCtxRetain(0))))


def zeros(size):
    address = np.uint64(int(checked(driver.cuMemAlloc(size))))
    clear(address, size)
    return address


def clear(address, size):
    checked(driver.cuMemsetD8Async(int(address), 0, size, 0))


def copy(target, source, size):
    checked(driver.cuMemcpyDtoDAsync(int(target), int(source), size, 0))


def upload(array):
    address = zeros(array.nbytes)
    checked(driver.cuMemcpyHtoD(int(address), array, array.nbytes))
    return address


def download(address, dtype, length):
    array = np.empty(length, dtype)
    checked(driver.cuMemcpyDtoH(array, int(address), array.nbytes))
    return array


def synchronize():
    checked(driver.cuCtxSynchronize())


def event():
    """Records a new event behind the work queued so far."""
    created = checked(driver.cuEventCreate(0))
    checked(driver.cuEventRecord(created, 0))
    return created


def microseconds(start, stop):
    """Waits for two events, and destroys them."""
    checked(driver.cuEventSynchronize(stop))
    elapsed = checked(driver.cuEventElapsedTime(start, stop))
    checked(driver.cuEventDestroy(start))
    checked(driver.cuEventDestroy(stop))
    return 1000 * elapsed


class Module:
    def __init__(self, cubin, constants):
        self.handle = checked(driver.cuModuleLoadData(cubin))
        for name, array in constants.items():
            symbol = checked(driver.cuModuleGetGlobal(self.handle, name.encode()))
            checked(driver.cuMemcpyHtoD(symbol, array, array.nbytes))

    def function(self, name):
        return checked(driver.cuModuleGetFunction(self.handle, name.encode()))

    def launcher(self, name, grid, block, arguments):
        """A call that queues the kernel. Arguments are numpy scalars, addresses included."""
        function = self.function(name)
        packed = (
            tuple(argument.item() for argument in arguments),
            tuple(np.ctypeslib.as_ctypes_type(argument.dtype) for argument in arguments),
        )
        return lambda: checked(driver.cuLaunchKernel(function, *grid, *block, 0, 0, packed, 0))

    def unload(self):
        checked(driver.cuModuleUnload(self.handle))
