package dev.warptune.cli.command;

import dev.warptune.coordinator.query.Selection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

final class SelectionOptions {
    @Parameters(index = "0", paramLabel = "NAME", description = "A campaign's name or id.")
    private String name;

    @Option(names = "--arch", paramLabel = "ARCH", description = "Such as sm_90.")
    private @Nullable String arch;

    @Option(names = "--device", paramLabel = "TEXT", description = "A part of the device's name.")
    private @Nullable String device;

    @Option(names = "--size", paramLabel = "NAME=VALUE", description = "Such as n=4096.")
    private List<String> sizes = new ArrayList<>();

    String name() {
        return name;
    }

    Selection selection() {
        return new Selection(arch, device, sizes);
    }
}
