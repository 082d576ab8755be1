package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.definition.Definition.Program;
import dev.warptune.common.campaign.definition.LaunchRule;
import dev.warptune.common.campaign.definition.Signature;
import dev.warptune.common.campaign.definition.Vocabulary;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.language.Dialect;
import dev.warptune.common.syntax.Mentions;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Language;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what a campaign runs: the kernel and its reference, each with its launch. */
final class ProgramReader {
    private static final String[] LAUNCH_KEYS = {"block", "grid", "shared_bytes", "cluster", "cooperative", "carveout"};
    private final Mapping top;
    private final Mapping kernel;
    private final FileTree tree;
    private final Path folder;
    private final Vocabulary vocabulary;
    private final @Nullable Language stated;

    ProgramReader(Mapping top, FileTree tree, Path folder, Vocabulary vocabulary, @Nullable Language stated) {
        this.top = top;
        this.tree = tree;
        this.folder = folder;
        this.vocabulary = vocabulary;
        this.stated = stated;
        kernel = top.require("kernel").section("source", "function", "options", "compiler");
    }

    Language language() {
        return stated == null ? KernelReader.language(kernel.require("source")) : stated;
    }

    Program tuned(Signature signature) {
        return program(kernel, kernel, top, null);
    }

    Program reference(Entry entry, Signature signature, Program tuned) {
        Mapping own = entry.section("source", "function", "options", "compiler", "launch");
        return program(own, kernel, own, tuned);
    }
    /**
     * @param fallback has the source, options and compiler that {@code own} leaves out
     * @param tuned the kernel being tuned, when this is its reference
     */
    private Program program(Mapping own, Mapping fallback, Mapping launchHolder, @Nullable Program tuned) {
        Entry source = own.find("source").orElseGet(() -> fallback.require("source"));
        Language language = stated == null ? KernelReader.language(source) : stated;
        if (tuned != null && language != tuned.language()) {
            throw source.mistake("the reference must be in the kernel's language");
        }
        Dialect dialect = language.dialect();
        refuseKeys(dialect, own, "compiler");
        refuseKeys(dialect, launchHolder, "launch");
        refuseKeys(dialect, top, "constants");
        String toolchain = own.find("compiler")
                .or(() -> fallback.find("compiler"))
                .map(compiler -> compiler.oneOf(dialect.toolchains().toArray(String[]::new)))
                .orElse(dialect.toolchains().get(0));
        Mentions mentions = new Mentions(top.entries("parameters").keySet());
        Kernel kernel = new KernelReader(tree, folder, mentions)
                .read(source, own.require("function"), own.find("options").or(() -> fallback.find("options")))
                .compiledBy(toolchain);
        if (!dialect.launched()) {
            return new Program(language, kernel, LaunchRule.CALL, mentions.found());
        } else if (tuned != null && launchHolder.find("launch").isEmpty()) {
            return new Program(language, kernel, tuned.launch(), mentions.found());
        }
        Mapping launch = launchHolder.require("launch").section(LAUNCH_KEYS);
        refuseKeys(dialect, launch, LAUNCH_KEYS);
        return new Program(language, kernel, LaunchRule.read(launch, vocabulary), mentions.found());
    }

    private static void refuseKeys(Dialect dialect, Mapping section, String... keys) {
        for (String key : keys) {
            Optional.ofNullable(dialect.refusedKeys().get(key)).ifPresent(why -> section.forbid(why, key));
        }
    }
}
