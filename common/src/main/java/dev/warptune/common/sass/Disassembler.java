package dev.warptune.common.sass;

import dev.warptune.common.content.Scratch;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NVIDIA's {@code nvdisasm}, which needs no GPU and no driver. */
public final class Disassembler {
    private static final Pattern ARCHITECTURE = Pattern.compile("sm_(\\d{2,3})[af]?");
    private static final int FIRST_WITH_OWN_FEATURES = 90;
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private final CudaTool nvdisasm;

    private Disassembler(CudaTool nvdisasm) {
        this.nvdisasm = nvdisasm;
    }

    /** @throws Problem that says how to install nvdisasm, if it is missing */
    public static Disassembler find(Map<String, String> environment) {
        return CudaTool.find("nvdisasm", environment)
                .map(Disassembler::new)
                .orElseThrow(() -> Problem.environment(
                        "reading machine code needs NVIDIA's nvdisasm, which needs no GPU. It comes with the CUDA"
                                + " Toolkit, and alone as conda-forge's cuda-nvdisasm. Put it on the PATH, or set"
                                + " CUDA_HOME to the folder above its bin."));
    }

    /** @param arch of the device that ran it, such as "sm_90" */
    public Listing list(MachineCode code, String arch) throws IOException, InterruptedException {
        Matcher number = ARCHITECTURE.matcher(arch);
        if (!number.matches()) {
            throw Problem.environment("nvdisasm cannot read code for " + arch);
        }
        // The suffix "a" enables the instructions that only this architecture has.
        String target =
                "SM" + number.group(1) + (Integer.parseInt(number.group(1)) < FIRST_WITH_OWN_FEATURES ? "" : "a");
        try (Scratch scratch = Scratch.temporary()) {
            Path file = Files.write(scratch.root().resolve("kernel"), code.unpack());
            CudaTool.Ending ending =
                    nvdisasm.run(new ProcessBuilder("--binary", target, file.toString()), LIMIT, scratch.root());
            if (ending.status() != 0) {
                throw Problem.environment(nvdisasm.program() + " cannot read this code for " + arch
                        + "; use that of a toolkit that compiles for it. It says: "
                        + ending.output().strip().lines().findFirst().orElse("nothing"));
            }
            return Listing.parse(ending.output());
        }
    }
}
