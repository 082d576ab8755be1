package dev.warptune.worker.cuda;

import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;

/** Turns the driver's status for a variant's load or launch into its failure, or into the device's. */
interface StatusHandler {
    void accept(int status) throws Failure, DeviceFault;
}
