package dev.warptune.cli.tuned;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.campaign.portable.Describer;
import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Invocation;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.devices.DryCompile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Compiles the configs of one run, for any architecture. */
final class Binaries implements AutoCloseable {
    private final LocalCampaign run;
    private final Describer describer;
    private final Map<String, byte[]> files;
    private final Scratch scratch = Scratch.temporary();
    private final Map<String, DryCompile> compilers = new HashMap<>();

    /** @param files gets each image */
    Binaries(LocalCampaign run, Describer describer, Map<String, byte[]> files) throws IOException {
        this.run = run;
        this.describer = describer;
        this.files = files;
    }

    /** @param timed the hashes of the machine code that was timed for this config, size and architecture */
    Manifest.Binary compile(Instance instance, Config config, String arch, Set<Hash> timed) throws IOException {
        Workload workload = instance.workload();
        Kernel kernel = workload.kernel();
        Variant variant = variant(instance, config);
        Compiled compiled = compiler(arch).compile(workload, kernel, variant);
        if (compiled instanceof Compiled.Rejected rejected) {
            throw Problem.environment(config + " does not compile for " + arch + " on this machine: "
                    + rejected.failure().message());
        }
        Compiled.Binary binary = (Compiled.Binary) compiled;
        List<Integer> running = Invocation.of(kernel, variant).callees().stream()
                .map(Invocation.Callee::step)
                .toList();
        List<Integer> all =
                IntStream.range(0, kernel.functions().size()).boxed().toList();
        List<Integer> steps = running;
        // A step that does not run at this size may run at one that falls back to it.
        if (all.stream().anyMatch(step -> !running.contains(step) && describer.runsBySize(step))
                && compiler(arch).compile(workload, kernel, config) instanceof Compiled.Binary whole) {
            binary = whole;
            steps = all;
        }
        Map<Integer, String> entries = new TreeMap<>();
        for (int place = 0; place < steps.size(); place++) {
            entries.put(steps.get(place), binary.functions().get(place).entry());
        }
        files.put("binaries/" + binary.image().hash().hex(), binary.image().bytes());
        return new Manifest.Binary(
                binary.image().hash(),
                entries,
                Program.of(binary, workload).constants(),
                timed.isEmpty() ? null : timed.contains(((Compiled.Binary) compiled).code()));
    }

    private static Variant variant(Instance instance, Config config) {
        try {
            return instance.variant(instance.space()
                    .indexOf(config)
                    .orElseThrow(() -> Problem.badInput(config + " is no variant at " + instance.size())));
        } catch (UnlaunchableException e) {
            throw Problem.badInput(config + " cannot be launched: " + e.messageWithPlace());
        }
    }

    private DryCompile compiler(String arch) throws IOException {
        DryCompile compiler = compilers.get(arch);
        if (compiler == null) {
            compiler = new DryCompile(
                    run.campaign().language(),
                    run.campaign().limits(),
                    arch,
                    run.blobs(),
                    scratch.folder("compile-" + compilers.size()));
            compilers.put(arch, compiler);
        }
        return compiler;
    }

    @Override
    public void close() {
        compilers.values().forEach(DryCompile::close);
        scratch.close();
    }
}
