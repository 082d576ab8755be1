package dev.warptune.worker.cpu;

import dev.warptune.worker.measure.Sensors;
import dev.warptune.worker.measure.Service;
import dev.warptune.worker.process.Parent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** The device process of the CPU back end. */
public final class CpuMain {
    private CpuMain() {}

    /** @param arguments the {@code Slate}'s file */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Service.warmUp();
        Parent parent = Parent.attach();
        parent.send("ready".getBytes(StandardCharsets.UTF_8));
        Service.serve(parent, Path.of(arguments[0]), "cpu", CpuDevice::new, Sensors.NONE);
    }
}
