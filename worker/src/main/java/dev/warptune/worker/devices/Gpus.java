package dev.warptune.worker.devices;

import dev.warptune.common.json.Json;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.cuda.Gpu;
import dev.warptune.worker.cuda.Inventory;
import dev.warptune.worker.runner.DeviceFault;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.Collectors;

/** Whether this host's driver, GPUs and CUDA compilers go together. Each message says what to do when they do not. */
final class Gpus {
    private Gpus() {}

    static Inventory inventory(DeviceProcess process) throws DeviceFault, InterruptedException {
        // The first use of JSON is slow, and the process is still starting.
        Json.mapper().readerFor(Inventory.class);
        Inventory inventory = Json.read(process.greeting(), Inventory.class);
        if (inventory.gpus().isEmpty()) {
            throw new DeviceFault(inventory.problem());
        }
        return inventory;
    }

    static List<Gpu> choose(Inventory inventory, List<Integer> ordinals) throws DeviceFault {
        List<Gpu> gpus = inventory.gpus();
        for (int ordinal : ordinals) {
            if (ordinal < 0 || ordinal >= gpus.size()) {
                throw new DeviceFault("there is no cuda:" + ordinal
                        + ". GPUs are numbered among those that CUDA_VISIBLE_DEVICES leaves: "
                        + gpus.stream()
                                .map(gpu -> "cuda:" + gpu.ordinal() + " is " + gpu.name())
                                .collect(Collectors.joining(", ")));
            }
        }
        return ordinals.isEmpty()
                ? gpus
                : ordinals.stream().distinct().map(gpus::get).toList();
    }

    static void requireFit(Toolchain compiler, Inventory inventory, Gpu gpu) throws DeviceFault {
        String found = compiler.version() + " (" + compiler.location() + ")";
        if (Integer.parseInt(compiler.version().replaceAll("^\\D+|\\..*", "")) > inventory.cudaMajor()) {
            throw new DeviceFault("driver " + inventory.driver() + " runs code of CUDA " + inventory.cudaMajor()
                    + " at most, and so none from " + found
                    + ". Update the driver, or set CUDA_HOME to an older toolkit.");
        } else if (!compiler.architectures().contains(gpu.arch())) {
            throw new DeviceFault(found + " cannot compile for " + gpu.name() + " (" + gpu.arch() + "): "
                    + lack(compiler, gpu.arch()));
        }
    }

    /** Why the compiler does not have the architecture, and what to do. */
    static String lack(Toolchain compiler, String arch) {
        IntSummaryStatistics known =
                compiler.architectures().stream().mapToInt(Gpus::number).summaryStatistics();
        String has = "it has " + String.join(", ", compiler.architectures());
        if (!arch.matches("sm_\\d{2,3}[af]?")) {
            return has;
        } else if (number(arch) < known.getMin()) {
            return "it has dropped those before sm_" + known.getMin()
                    + ". Set CUDA_HOME to an older toolkit; CUDA 12 goes back to sm_50.";
        }
        return (number(arch) > known.getMax() ? arch + " is newer than the compiler; " : "") + has
                + ". Set CUDA_HOME to a newer toolkit.";
    }

    private static int number(String arch) {
        return Integer.parseInt(arch.replaceAll("\\D", ""));
    }
}
