package dev.warptune.coordinator.explain;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.warptune.common.outcome.Resources;
import dev.warptune.common.workload.Launch;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What keeps a multiprocessor from holding more warps, by the rules of the toolkit's cuda_occupancy.h. */
public final class Occupancy {
    private static final int WARP = 32;
    private static final int PARTITIONS = 4;
    private static final int REGISTERS_IN_A_PARTITION = 16_384;
    private static final int REGISTER_GRAIN = 256;

    private static final Multiprocessor DATA_CENTRE = new Multiprocessor(64, 32, 228, 1024, 128);
    private static final Multiprocessor DESKTOP = new Multiprocessor(48, 24, 100, 1024, 128);
    private static final Map<String, Multiprocessor> BY_ARCHITECTURE = Map.ofEntries(
            Map.entry("sm_61", new Multiprocessor(64, 32, 96, 0, 256)),
            Map.entry("sm_70", new Multiprocessor(64, 32, 96, 0, 256)),
            Map.entry("sm_75", new Multiprocessor(32, 16, 64, 0, 256)),
            Map.entry("sm_80", new Multiprocessor(64, 32, 164, 1024, 128)),
            Map.entry("sm_86", new Multiprocessor(48, 16, 100, 1024, 128)),
            Map.entry("sm_87", new Multiprocessor(48, 16, 164, 1024, 128)),
            Map.entry("sm_89", DESKTOP),
            Map.entry("sm_90", DATA_CENTRE),
            Map.entry("sm_100", DATA_CENTRE),
            Map.entry("sm_103", DATA_CENTRE),
            Map.entry("sm_110", new Multiprocessor(48, 24, 228, 1024, 128)),
            Map.entry("sm_120", DESKTOP),
            Map.entry("sm_121", DESKTOP));

    private Occupancy() {}

    public enum Limit {
        REGISTERS,
        SHARED_MEMORY,
        /** The warps that are left over are too few for another block. */
        BLOCK_SIZE,
        /** The blocks are so small that the limit on resident blocks is reached before the limit on warps. */
        BLOCK_COUNT;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param reservedBytes of shared memory, that the driver adds to each block */
    private record Multiprocessor(int warps, int blocks, int sharedKib, int reservedBytes, int sharedGrain) {}

    /** Empty for an unlisted architecture, and whenever these rules disagree with the driver's occupancy. */
    static Optional<List<Limit>> limits(String arch, Launch.Extent block, Resources used) {
        Multiprocessor has = BY_ARCHITECTURE.get(arch);
        long warps = roundUp(block.x() * block.y() * block.z(), WARP) / WARP;
        if (has == null || warps < 1) {
            return Optional.empty();
        }
        long registers = Math.max(1, roundUp((long) used.registers() * WARP, REGISTER_GRAIN));
        long shared = Math.max(1, roundUp(used.sharedBytes() + has.reservedBytes(), has.sharedGrain()));
        Map<Limit, Long> blocks = new EnumMap<>(Map.of(
                Limit.REGISTERS, REGISTERS_IN_A_PARTITION / registers * PARTITIONS / warps,
                Limit.SHARED_MEMORY, has.sharedKib() * 1024L / shared,
                Limit.BLOCK_SIZE, has.warps() / warps,
                Limit.BLOCK_COUNT, (long) has.blocks()));
        long resident = Collections.min(blocks.values());
        if (resident * warps != Math.round(used.occupancy() * has.warps())) {
            return Optional.empty();
        }
        blocks.values().removeIf(allowed -> allowed > resident || resident * warps == has.warps());
        return Optional.of(List.copyOf(blocks.keySet()));
    }

    private static long roundUp(long amount, int grain) {
        return (amount + grain - 1) / grain * grain;
    }
}
