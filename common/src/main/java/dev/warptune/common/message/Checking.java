package dev.warptune.common.message;

import dev.warptune.common.config.Config;
import dev.warptune.common.workload.Sanitize;
import dev.warptune.common.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a job's variants are checked.
 *
 * @param otherSizes in the order in which they are to be tried
 */
public record Checking(Sanitize sanitize, List<OtherSize> otherSizes) {
    public Checking {
        Objects.requireNonNull(sanitize, "sanitize");
        otherSizes = List.copyOf(otherSizes);
    }

    /** The size that was made awkward, either near its own value or at a small one. */
    public record Varied(String name, boolean small) {}

    /**
     * Some of the job's variants at a size that is not timed.
     *
     * @param varied null for a size of {@code verify.also_at}. Among sizes where this is equal,
     *     a variant is checked only at the first where the reference runs clean.
     * @param entries under the indices that they have at the job's own size
     * @param unlaunchable the reason, by index, for those that the constraints allow here but that have no launch
     */
    public record OtherSize(
            Config size,
            @Nullable Varied varied,
            Workload workload,
            List<Job.Entry> entries,
            Map<Long, String> unlaunchable) {
        public OtherSize {
            Objects.requireNonNull(size, "size");
            Objects.requireNonNull(workload, "workload");
            entries = List.copyOf(entries);
            unlaunchable = Map.copyOf(unlaunchable);
        }
    }
}
