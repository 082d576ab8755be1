package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.runner.DeviceFault;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a few workloads on the device, so that jobs of different sizes or campaigns can alternate without setup. */
final class Workspaces {
    private static final int MOST = 4;

    private final Device device;
    private final Map<Workload, Workspace> held = new LinkedHashMap<>(8, 0.75f, true);
    private @Nullable Workspace last;

    Workspaces(Device device) {
        this.device = device;
    }

    /** @throws Failure when the arrays could not fit even if the device were empty */
    Workspace open(Workload workload) throws Failure, DeviceFault {
        Workspace workspace = held.get(workload);
        if (workspace == null) {
            workspace = allocate(workload);
            held.put(workload, workspace);
        } else if (!workspace.equals(last)) {
            // A kernel of another workload may have written into this workspace.
            workspace.restoreAll();
        }
        last = workspace;
        return workspace;
    }

    private Workspace allocate(Workload workload) throws Failure, DeviceFault {
        double needed = Workspace.bytesNeeded(workload);
        String need = String.format(
                Locale.ROOT,
                "the arrays, with the copies that verification keeps, need %.2f GiB of the device's %.2f GiB",
                needed / 0x1p30,
                device.capacity() / 0x1p30);
        if (needed > device.capacity() * 0.95) {
            throw Failure.contained(Status.LAUNCH_ERROR, need);
        }
        while (!held.isEmpty() && (held.size() >= MOST || needed + heldBytes() > device.capacity() / 4.0)) {
            dropOldest();
        }
        while (true) {
            Optional<Workspace> workspace = Workspace.allocate(device, workload);
            if (workspace.isPresent()) {
                return workspace.get();
            } else if (held.isEmpty()) {
                throw new DeviceFault("the device is full: " + need + ", and less than that is free");
            }
            dropOldest();
        }
    }

    private double heldBytes() {
        return held.keySet().stream().mapToDouble(Workspace::bytesNeeded).sum();
    }

    private void dropOldest() throws Failure, DeviceFault {
        Iterator<Workspace> oldest = held.values().iterator();
        oldest.next().free();
        oldest.remove();
    }
}
