package dev.warptune.worker.measure;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * A few bytes of shared memory in which a device's process records what it is doing. The parent reads them to enforce
 * each launch's deadline and to tell which variant was running at a crash, without any messages.
 */
public final class Slate {
    /** In place of a candidate's slot: none of the user's code is running. */
    public static final int NOBODY = -1;

    public static final int REFERENCE = -2;

    private static final int STEP = 0;
    private static final int SLOT = 8;
    private static final int ACTIVITY = 12;
    private static final int VERIFY_NANOS = 16;
    private static final int TIME_NANOS = 24;
    private static final int SIBLINGS = 32;
    private static final int BYTES = 40;

    private final MappedByteBuffer memory;

    public enum Activity {
        /** Our own work, such as making inputs. */
        PREPARING(0),
        /** Waiting for another process to release the device. */
        WAITING(1),
        RUNNING(2);

        private final int code;

        Activity(int code) {
            this.code = code;
        }
    }

    public Slate(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            // Written, not just mapped, so that a full disk is an exception here and not a signal later.
            channel.write(ByteBuffer.allocate((int) (BYTES - channel.size())), channel.size());
            memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
        }
    }

    public void enter(int slot) {
        memory.putInt(SLOT, slot);
        begin(Activity.PREPARING);
    }

    void begin(Activity activity) {
        memory.putInt(ACTIVITY, activity.code);
        memory.putLong(STEP, step() + 1);
    }

    void verified(long sinceNanos) {
        memory.putLong(VERIFY_NANOS, memory.getLong(VERIFY_NANOS) + System.nanoTime() - sinceNanos);
    }

    void timed(long sinceNanos) {
        memory.putLong(TIME_NANOS, memory.getLong(TIME_NANOS) + System.nanoTime() - sinceNanos);
    }

    /** Set by the parent: how many of its other child processes may have the device open. */
    public void siblings(int count) {
        memory.putInt(SIBLINGS, count);
    }

    int siblings() {
        return memory.getInt(SIBLINGS);
    }

    /** Changes whenever an activity begins. */
    public long step() {
        return memory.getLong(STEP);
    }

    public int slot() {
        return memory.getInt(SLOT);
    }

    public Activity activity() {
        int code = memory.getInt(ACTIVITY);
        return Stream.of(Activity.values())
                .filter(activity -> activity.code == code)
                .findFirst()
                .orElse(Activity.RUNNING);
    }

    public Duration verifying() {
        return Duration.ofNanos(memory.getLong(VERIFY_NANOS));
    }

    public Duration timing() {
        return Duration.ofNanos(memory.getLong(TIME_NANOS));
    }
}
