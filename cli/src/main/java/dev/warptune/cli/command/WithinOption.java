package dev.warptune.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option by which sizes share configs. */
final class WithinOption {
    @Option(
            names = "--within",
            paramLabel = "PERCENT",
            description = "Give each size a config this near its best, using the fewest configs.")
    private @Nullable String typed;

    /** Null unless it was given. */
    @Nullable
    Double percent() {
        return typed == null ? null : CompareCommand.percent("--within", typed, 0);
    }
}
