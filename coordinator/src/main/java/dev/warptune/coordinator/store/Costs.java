package dev.warptune.coordinator.store;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.statistics.SplitMix64;
import dev.warptune.coordinator.history.Result;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What each variant of a target costs, in a form that is read some hundred times faster than its results. A variant is
 * found by the {@link #key} of its config, which is the same in every campaign and import.
 */
public final class Costs {
    /** Key, index, cost and stage. */
    private static final int ROW_BYTES = 8 + 8 + 8 + 1;

    /** A result is only ever replaced by one of a later stage, so rows can come in any order. The ordinals are stored. */
    public enum Stage {
        SCREENED,
        FINALIST,
        FAILED
    }

    private static final Stage[] STAGES = Stage.values();

    private final long[] keys;
    private final long[] indices;
    private final double[] costs;
    private final byte[] stages;

    /** Open addressing: a row's number plus one, or 0 for none. */
    private final int[] slots;

    private int size;

    /** @param chunks each made of whole rows */
    Costs(List<byte[]> chunks) {
        int rows = chunks.stream().mapToInt(chunk -> chunk.length / ROW_BYTES).sum();
        keys = new long[rows];
        indices = new long[rows];
        costs = new double[rows];
        stages = new byte[rows];
        slots = new int[4 * Integer.highestOneBit(rows + 1)];
        for (byte[] chunk : chunks) {
            for (ByteBuffer row = ByteBuffer.wrap(chunk); row.hasRemaining(); ) {
                add(row.getLong(), row.getLong(), row.getDouble(), row.get());
            }
        }
    }

    /** Independent of the parameters' order. Keys are stored, and computed for every result, so SHA-256 is too slow. */
    public static long key(Config config) {
        long sum = 0;
        for (Map.Entry<String, Value> entry : config.values().entrySet()) {
            Value value = entry.getValue();
            long name = mix(1, entry.getKey());
            if (value instanceof Value.Int whole) {
                sum += mix(name + 1, whole.value());
            } else if (value instanceof Value.Real real) {
                sum += mix(name + 2, Double.doubleToLongBits(real.value()));
            } else {
                sum += mix(name + (value instanceof Value.Word ? 3 : 4), value.toString());
            }
        }
        return sum;
    }

    private static long mix(long state, String text) {
        long mixed = mix(state, text.length());
        for (int i = 0; i < text.length(); i++) {
            mixed = mix(mixed, text.charAt(i));
        }
        return mixed;
    }

    private static long mix(long state, long next) {
        return SplitMix64.mix(state * SplitMix64.GAMMA + next);
    }

    /** @param cost null if the result has no cost */
    @SuppressWarnings("EnumOrdinal")
    static byte[] row(Result result, @Nullable Double cost) {
        Stage stage = cost == null ? Stage.FAILED : result.finalUs() == null ? Stage.SCREENED : Stage.FINALIST;
        return ByteBuffer.allocate(ROW_BYTES)
                .putLong(key(result.config()))
                .putLong(result.index())
                .putDouble(cost == null ? Double.POSITIVE_INFINITY : cost)
                .put((byte) stage.ordinal())
                .array();
    }

    public int size() {
        return size;
    }

    /** The key's row, or -1. */
    public int find(long key) {
        return slots[slot(key)] - 1;
    }

    public long keyAt(int row) {
        return keys[row];
    }

    /** The variant's index, under which {@link Store#result} has the full result. */
    public long index(int row) {
        return indices[row];
    }

    /** Infinite for a variant that failed. */
    public double cost(int row) {
        return costs[row];
    }

    public Stage stage(int row) {
        return STAGES[stages[row]];
    }

    private void add(long key, long index, double cost, byte stage) {
        int slot = slot(key);
        if (slots[slot] == 0) {
            slots[slot] = ++size;
        }
        int row = slots[slot] - 1;
        if (stage >= stages[row]) {
            keys[row] = key;
            indices[row] = index;
            costs[row] = cost;
            stages[row] = stage;
        }
    }

    private int slot(long key) {
        int slot = (int) key & (slots.length - 1);
        while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }
}
