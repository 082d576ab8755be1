package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
import dev.warptune.common.config.Config;
import dev.warptune.worker.source.SourceTree;
import java.time.Duration;

/**
 * Everything that determines a compile's result, so that variants with equal units are compiled once.
 *
 * @param config only the parameters that reach the compiler
 * @param call a description of the arguments or a question about them, in a form that the toolchain chooses
 */
@Internal
public record CompileUnit(Compiler compiler, SourceTree tree, Config config, String arch, String call, Duration limit) {
    boolean canShare(CompileUnit other) {
        return tree.equals(other.tree)
                && call.isEmpty()
                && other.call.isEmpty()
                && arch.equals(other.arch)
                && limit.equals(other.limit)
                && tree.bundling()
                        .filter(bundling -> bundling.canShare(config, other.config))
                        .isPresent();
    }
}
