package dev.warptune.common.workload;

import dev.warptune.common.Internal;
import java.util.List;

/** What one timed run of a variant is. */
@Internal
public sealed interface Invocation {
    /** Those that it is made of, in order. */
    List<Launch> launches();

    record Launches(List<Launch> launches) implements Invocation {}

    /** A function that the host calls. */
    record HostCall() implements Invocation {
        @Override
        public List<Launch> launches() {
            return List.of();
        }
    }
}
