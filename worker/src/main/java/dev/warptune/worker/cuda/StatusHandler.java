package dev.warptune.worker.cuda;

import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;

/** Turns the driver's status for a load or a launch into a variant's failure or a device fault. */
interface StatusHandler {
    void accept(int status) throws Failure, DeviceFault;
}
