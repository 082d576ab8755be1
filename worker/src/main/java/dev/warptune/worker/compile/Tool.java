package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
import java.io.IOException;

/** A compiler, as seen from within the process that runs it. */
@Internal
public interface Tool {
    Toolchain describe();

    /** Pays the extra cost of the first compile early, while the devices are still being found. */
    default void warmUp() throws IOException {}

    /** @throws IOException when the machine is at fault, and not the source */
    CompilerProtocol.Answer compile(CompilerProtocol.Request request) throws IOException, InterruptedException;
}
