package dev.warptune.common.message;

import dev.warptune.common.Internal;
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
@Internal
public record Checking(Sanitize sanitize, List<OtherSize> otherSizes) {
    public Checking {
        Objects.requireNonNull(sanitize, "sanitize");
        otherSizes = List.copyOf(otherSizes);
    }

    /** Names the size that was given an awkward value, which is either near its own value or small. */
    public record Varied(String name, boolean small) {}

    /**
     * Some of the job's variants at a size that is not timed.
     *
     * @param varied null for a size of {@code verify.also_at}. Of the sizes with an equal {@code varied}, a variant is
     *     checked only at the first where the reference runs without error.
     * @param entries under the indices that they have at the job's own size
     * @param unlaunchable the reason, by index, for the variants that the constraints allow here but cannot be launched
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
