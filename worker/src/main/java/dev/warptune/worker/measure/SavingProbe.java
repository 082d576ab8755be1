package dev.warptune.worker.measure;

import dev.warptune.common.npy.Npy;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Argument;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a request's first candidate once, and saves each array that it takes as NAME.npy. Only the guards are verified. */
final class SavingProbe {
    private final DeviceSession session;
    private final Device device;
    private final ByteBuffer staging;

    private record Guard(String description, Device.Span span, ByteBuffer contents) {}

    SavingProbe(DeviceSession session, Device device, ByteBuffer staging) {
        this.session = session;
        this.device = device;
        this.staging = staging;
    }

    void run(Request request, Path folder) throws IOException, Failure, DeviceFault {
        try (LoadedVariant loaded = session.load(request, session.prepare(request, 0), 0)) {
            List<Guard> guards = new ArrayList<>();
            for (GuardedArray array : loaded.arrays()) {
                for (GuardedArray.Side side : GuardedArray.Side.values()) {
                    Device.Span span = guard(array, side);
                    guards.add(new Guard(side + " of " + array.array().name(), span, copy(span)));
                }
            }
            loaded.run();
            for (Guard guard : guards) {
                if (!copy(guard.span()).equals(guard.contents())) {
                    throw Failure.contained(Status.WRONG_RESULT, "wrote " + guard.description());
                }
            }
            for (GuardedArray array : loaded.arrays()) {
                save(array, folder);
            }
        } catch (Failure failure) {
            session.report(0, DeviceSession.contain(failure));
        }
    }

    private static Device.Span guard(GuardedArray array, GuardedArray.Side side) {
        Device.Span all = array.working();
        long end = array.address() + array.array().bytes();
        return side == GuardedArray.Side.BEFORE
                ? new Device.Span(all.address(), array.address() - all.address())
                : new Device.Span(end, all.address() + all.bytes() - end);
    }

    private ByteBuffer copy(Device.Span span) throws Failure, DeviceFault {
        ByteBuffer bytes = ByteBuffer.allocateDirect(Math.toIntExact(span.bytes()));
        device.read(span.address(), bytes);
        return bytes;
    }

    private void save(GuardedArray guarded, Path folder) throws IOException, Failure, DeviceFault {
        Argument.Array array = guarded.array();
        try (OutputStream file = Files.newOutputStream(folder.resolve(array.name() + ".npy"));
                WritableByteChannel channel = Channels.newChannel(file)) {
            file.write(Npy.header(array.type(), array.length()));
            for (long done = 0; done < array.bytes(); done += staging.limit()) {
                staging.clear().limit((int) Math.min(staging.capacity(), array.bytes() - done));
                device.read(guarded.address() + done, staging);
                while (staging.hasRemaining()) {
                    channel.write(staging);
                }
            }
        } finally {
            staging.clear();
        }
    }
}
