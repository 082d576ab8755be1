package dev.warptune.worker.opencl;

import dev.warptune.common.json.Json;
import dev.warptune.worker.measure.Service;
import dev.warptune.worker.process.Parent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An OpenCL device's process. */
final class OpenClMain {
    private OpenClMain() {}

    /** @param arguments the slate's file, and the device's ordinal */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Service.warmUp();
        Parent parent = Parent.attach();
        List<DeviceHandle> handles;
        try {
            handles = DeviceHandle.all();
        } catch (IOException missing) {
            parent.send(Json.write(new OpenClHardware.Inventory(List.of(), String.valueOf(missing.getMessage()))));
            return;
        }
        List<OpenClHardware> devices = DeviceHandle.describe(handles);
        parent.send(Json.write(new OpenClHardware.Inventory(devices, "")));
        int ordinal = Integer.parseInt(arguments[1]);
        if (ordinal < handles.size()) {
            DeviceHandle handle = handles.get(ordinal);
            Service.serve(
                    parent,
                    Path.of(arguments[0]),
                    handle.identity(ordinal),
                    harness -> new OpenClDevice(handle, devices.get(ordinal), harness),
                    handle.sensors());
        }
    }
}
