package dev.warptune.worker.devices;

import dev.warptune.common.problem.Problem;
import dev.warptune.common.sass.CudaTool;
import dev.warptune.common.workload.Language;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.cpu.Processor;
import dev.warptune.worker.cuda.CudaMain;
import dev.warptune.worker.cuda.Gpu;
import dev.warptune.worker.cuda.Inventory;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds out what this machine can run, by the means that a worker uses. */
public final class Diagnosis {
    private Diagnosis() {}

    /** @param scratch an empty private folder, which the caller deletes */
    public static List<Finding> run(Path scratch) {
        BlobFolder blobs = new BlobFolder(content -> InputStream.nullInputStream(), scratch);
        List<Finding> findings = new ArrayList<>();
        try (CompilePool cuda = new CompilePool(Language.CUDA, 1, blobs, scratch);
                CompilePool c = new CompilePool(Language.C, 1, blobs, scratch)) {
            Optional<Inventory> inventory = driver(scratch, findings);
            Optional<Toolchain> nvrtc = nvrtc(cuda, findings);
            inventory.ifPresent(found -> found.gpus().forEach(gpu -> findings.add(gpu(gpu, found, nvrtc))));
            findings.add(nvcc(cuda, blobs, nvrtc.isPresent()));
            findings.add(cCompiler(c, blobs));
            findings.add(tool("compute-sanitizer", "the check of finalists for races needs", "cuda-sanitizer-api"));
            findings.add(tool("nvdisasm", "`explain` needs to show machine code", "cuda-nvdisasm"));
            findings.add(tool("ncu", "`explain --profile` needs", "nsight-compute"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.environment("interrupted while looking at this machine", e);
        }
        return findings;
    }

    private static Optional<Inventory> driver(Path scratch, List<Finding> findings) throws InterruptedException {
        // With an ordinal that no GPU has, the process lists them all and uses none.
        try (DeviceProcess process =
                new DeviceProcess(CudaMain.class, List.of(Integer.toString(Integer.MAX_VALUE)), scratch)) {
            Inventory inventory = Gpus.inventory(process);
            findings.add(Finding.present("NVIDIA driver", inventory.driver() + ", for CUDA " + inventory.cudaMajor()));
            findings.add(
                    inventory.nvml()
                            ? Finding.present("NVML", "gives clocks, temperature, power and energy")
                            : new Finding(
                                    "NVML",
                                    false,
                                    "libnvidia-ml.so.1 does not work, so throttling goes unnoticed and energy cannot be measured",
                                    "Install the driver's utilities; in a container, add `utility` to NVIDIA_DRIVER_CAPABILITIES."));
            return Optional.of(inventory);
        } catch (DeviceFault fault) {
            findings.add(Finding.missing("GPU", fault));
            return Optional.empty();
        }
    }

    private static Optional<Toolchain> nvrtc(CompilePool pool, List<Finding> findings) throws InterruptedException {
        try {
            Toolchain nvrtc = pool.toolchain();
            findings.add(Finding.present("NVRTC", nvrtc.version() + " at " + nvrtc.location()));
            findings.add(
                    nvrtc.headers().isEmpty()
                            ? new Finding(
                                    "CUDA headers",
                                    false,
                                    "none found, so a kernel cannot include cuda_fp16.h and the like",
                                    "Install the CUDA Toolkit (or conda-forge's cuda-cudart-dev), and set CUDA_HOME to it.")
                            : Finding.present("CUDA headers", nvrtc.headers()));
            return Optional.of(nvrtc);
        } catch (DeviceFault fault) {
            findings.add(Finding.missing("NVRTC", fault));
            return Optional.empty();
        }
    }

    /** @param canTry whether the pool has processes to run it in, which takes NVRTC */
    private static Finding nvcc(CompilePool pool, BlobFolder blobs, boolean canTry) throws InterruptedException {
        try {
            Toolchain nvcc = pool.nvcc();
            if (canTry && !nvcc.architectures().isEmpty()) {
                NvccRunner.probe(pool, blobs, nvcc.architectures().get(0));
            }
            return Finding.present("nvcc", nvcc.version() + " at " + nvcc.location());
        } catch (DeviceFault fault) {
            return Finding.missing("nvcc", fault);
        }
    }

    private static Finding tool(String name, String need, String condaPackage) {
        return CudaTool.find(name, System.getenv())
                .map(tool -> Finding.present(name, tool.program().toString()))
                .orElse(new Finding(
                        name,
                        false,
                        "no " + name + ", which only " + need,
                        "Install the CUDA Toolkit (or conda-forge's " + condaPackage + "), and set CUDA_HOME to it."));
    }

    private static Finding gpu(Gpu gpu, Inventory inventory, Optional<Toolchain> nvrtc) {
        String subject = "GPU cuda:" + gpu.ordinal();
        try {
            if (nvrtc.isPresent()) {
                Gpus.requireFit(nvrtc.get(), inventory, gpu);
            }
            return Finding.present(subject, gpu.name() + " (" + gpu.arch() + ", " + gpu.uuid() + ")");
        } catch (DeviceFault fault) {
            return Finding.missing(subject, fault);
        }
    }

    private static Finding cCompiler(CompilePool pool, BlobFolder blobs) throws InterruptedException {
        String subject = "C compiler";
        Toolchain compiler;
        try {
            compiler = pool.toolchain();
        } catch (DeviceFault fault) {
            return Finding.missing(subject, fault);
        }
        try {
            new Harness(Language.C, Processor.arch(), pool, blobs).image();
            return Finding.present(subject, compiler.version());
        } catch (DeviceFault fault) {
            return new Finding(
                    subject,
                    false,
                    String.valueOf(fault.getMessage()),
                    "Install the C library's headers (on Debian or Ubuntu, `apt install libc6-dev`).");
        }
    }
}
