package dev.warptune.common.workload;

import dev.warptune.common.Internal;
import dev.warptune.common.content.Hash;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a workload has from Python functions, beyond the files of its own inputs and answers.
 *
 * @param source a hash of the functions' files
 * @param fresh other inputs, for the final round and the checks
 */
@Internal
public record Generated(Hash source, List<ArraySet> fresh) {
    public Generated {
        fresh = List.copyOf(fresh);
    }

    /**
     * The .npy files that the functions gave for one seed, by the arrays' names.
     *
     * @param salt with which the workload's own random fills were made for it
     */
    public record ArraySet(long salt, Map<String, Hash> inputs, Map<String, Hash> answers) {
        public Stream<Hash> files() {
            return Stream.concat(inputs.values().stream(), answers.values().stream());
        }
    }

    /** The set that stands for an odd salt. Consecutive odd salts go through all sets. */
    public ArraySet forSalt(long salt) {
        return fresh.get(Math.floorMod(salt >>> 1, fresh.size()));
    }
}
