package dev.warptune.worker.measure;

import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import dev.warptune.worker.inputs.Contents;
import dev.warptune.worker.inputs.Distribution;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

record Uploader(Device device, ByteBuffer staging) {

    /** Writes the elements that the array's fill gives it. */
    void fill(Argument.Array array, long address, long salt, Function<Hash, Path> files)
            throws IOException, Failure, DeviceFault {
        Optional<Distribution> drawn = Distribution.of(array, salt);
        if (array.fill() instanceof Fill.Zeros) {
            device.zero(address, array.bytes());
        } else if (drawn.isPresent()) {
            device.generate(address, array.length(), drawn.get());
        } else {
            try (Contents contents = Contents.of(array, salt, files)) {
                upload(contents, address, array.bytes());
            }
        }
    }

    void upload(Contents contents, long to, long count) throws IOException, Failure, DeviceFault {
        for (long done = 0; done < count; done += staging.capacity()) {
            ByteBuffer chunk = staging.slice(0, (int) Math.min(staging.capacity(), count - done));
            contents.next(chunk);
            device.write(to + done, chunk);
        }
    }
}
