package dev.warptune.common.workload;

import dev.warptune.common.Internal;
import java.util.List;

/** What is executed for one sample of a variant. */
@Internal
public sealed interface Invocation {
    /** The kernel launches, in order. */
    List<Launch> launches();

    record Launches(List<Launch> launches) implements Invocation {}

    record HostCall() implements Invocation {
        @Override
        public List<Launch> launches() {
            return List.of();
        }
    }
}
