package dev.warptune.worker.measure;

import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Invocation;
import dev.warptune.common.workload.Launch;
import dev.warptune.common.workload.StepLaunch;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.Program;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Variants to verify and time. A request is self-contained, so a replacement process can take it over.
 *
 * @param files where the workload's .npy files are, by their hash
 * @param images the machine code of the reference and the candidates, by its hash
 * @param finalSeed null when screening
 * @param bestUs as for the stopping rule
 * @param race whether a faster candidate lowers {@code bestUs} for those after it
 * @param peak whether a final round also measures the bandwidth of the memory
 * @param probe null unless the candidates are to be checked in place of being timed
 */
public record Request(
        Workload workload,
        Map<String, String> files,
        Map<String, byte[]> images,
        @Nullable Candidate reference,
        List<Candidate> candidates,
        @Nullable Long finalSeed,
        @Nullable Double bestUs,
        boolean race,
        boolean peak,
        @Nullable Probe probe) {

    public Request(
            Workload workload,
            Map<String, String> files,
            Map<String, byte[]> images,
            @Nullable Candidate reference,
            List<Candidate> candidates,
            @Nullable Long finalSeed,
            @Nullable Double bestUs,
            boolean race,
            boolean peak) {
        this(workload, files, images, reference, candidates, finalSeed, bestUs, race, peak, null);
    }

    public Request with(Probe wanted) {
        return new Request(workload, files, images, reference, candidates, null, null, false, false, wanted);
    }

    Path file(Hash npy) {
        return Path.of(Objects.requireNonNull(files.get(npy.hex())));
    }

    byte[] image(Candidate candidate) {
        return Objects.requireNonNull(images.get(candidate.program().image().hex()));
    }

    /**
     * @param programs one for each of the invocation's callees, all in one image
     * @param code as in {@link Outcome.Passed}, but without what the device has yet to compute of the launch
     */
    public record Candidate(List<Program> programs, Invocation invocation, Hash code) {
        public Candidate(Program program, Launch launch, List<BigDecimal> scalars, Hash code) {
            this(
                    List.of(program),
                    new Invocation(
                            List.of(new Invocation.Callee(0, program.entry(), null)),
                            List.of(new StepLaunch(0, launch, scalars))),
                    code);
        }

        /** That of the first step, as are the launch and the scalars. */
        public Program program() {
            return programs.get(0);
        }

        public Launch launch() {
            return invocation.launches().get(0).launch();
        }

        public List<BigDecimal> scalars() {
            return invocation.launches().get(0).scalars();
        }
    }
}
