package dev.warptune.worker.profile;

import dev.warptune.common.problem.Problem;
import dev.warptune.common.sass.CudaTool;
import dev.warptune.common.workload.Timing;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** NVIDIA's {@code ncu}. It is told to leave the clocks alone, so it changes no setting of the GPU. */
public final class Nsight {
    private static final Pattern STALL =
            Pattern.compile("smsp__average_warps_issue_stalled_(\\w+)_per_issue_active\\.ratio");
    /** Nsight's name for the cycles in which a warp issues an instruction, which are not stalls. */
    private static final String ISSUING = "selected";

    private static final String NOT_PERMITTED = "ERR_NVGPUCTRPERM";
    private static final int LINES_QUOTED = 5;

    private final CudaTool ncu;

    private Nsight(CudaTool ncu) {
        this.ncu = ncu;
    }

    /** @throws Problem that says how to get it */
    public static Nsight find(Map<String, String> environment) {
        return CudaTool.find("ncu", environment)
                .map(Nsight::new)
                .orElseThrow(() -> Problem.environment("--profile needs Nsight Compute's ncu. It comes with the CUDA"
                        + " Toolkit, and alone as conda-forge's nsight-compute. Put it on the PATH."));
    }

    /**
     * Runs a program, and gives the stalls of its last launch of a kernel, the largest first.
     *
     * @param kernel its mangled name
     */
    public List<Stall> stalls(ProcessBuilder program, String kernel, Timing.Cache cache, Duration limit, Path scratch)
            throws IOException, InterruptedException {
        Path log = Files.createTempDirectory(scratch, "ncu").resolve("log");
        List<String> arguments = new ArrayList<>();
        arguments.addAll(List.of("--clock-control", "none"));
        arguments.addAll(List.of("--cache-control", cache == Timing.Cache.COLD ? "all" : "none"));
        arguments.addAll(List.of("--kernel-name-base", "mangled", "--kernel-name", kernel));
        arguments.addAll(List.of("--section", "WarpStateStats", "--page", "raw", "--csv", "--print-units", "base"));
        arguments.addAll(List.of("--log-file", log.toString()));
        arguments.addAll(program.command());
        // ncu formats numbers by the locale.
        program.environment().put("LC_ALL", "C.UTF-8");
        CudaTool.Ending ending = ncu.run(program.command(arguments), limit, scratch);
        String report = Files.exists(log) ? new String(Files.readAllBytes(log), StandardCharsets.UTF_8) : "";
        String said = report + "\n" + ending.output();
        if (said.contains(NOT_PERMITTED)) {
            throw Problem.environment("the driver does not let this user read the GPU's performance counters ("
                    + NOT_PERMITTED + "). Whoever runs the machine can allow it: see https://developer.nvidia.com/"
                    + NOT_PERMITTED);
        }
        List<Stall> stalls = ending.status() == 0 ? parse(report) : List.of();
        if (stalls.isEmpty()) {
            throw Problem.environment(ncu.program() + " gave no stall reasons, and ended with status " + ending.status()
                    + said.lines()
                            .filter(line -> !line.isBlank() && !line.startsWith("\"") && !line.startsWith("==PROF=="))
                            .limit(LINES_QUOTED)
                            .map(line -> "\n  " + line)
                            .collect(Collectors.joining()));
        }
        return stalls;
    }

    /** The table has a row of names, a row of units and a row for each launch, with every cell in quotes. */
    private static List<Stall> parse(String report) {
        List<List<String>> rows = report.lines()
                .filter(line -> line.length() > 1 && line.startsWith("\"") && line.endsWith("\""))
                .map(line -> List.of(line.substring(1, line.length() - 1).split("\",\"", -1)))
                .toList();
        Map<String, Double> cycles = new HashMap<>();
        if (rows.size() > 2) {
            List<String> last = rows.get(rows.size() - 1);
            for (int i = 0; i < Math.min(last.size(), rows.get(0).size()); i++) {
                Matcher stall = STALL.matcher(rows.get(0).get(i));
                if (stall.matches() && last.get(i).matches("\\d[\\d,]*(\\.\\d+)?")) {
                    cycles.put(stall.group(1), Double.valueOf(last.get(i).replace(",", "")));
                }
            }
        }
        double total = cycles.values().stream().mapToDouble(Double::doubleValue).sum();
        return cycles.entrySet().stream()
                .filter(reason -> reason.getValue() > 0 && !reason.getKey().equals(ISSUING))
                .map(reason -> new Stall(reason.getKey(), reason.getValue() / total))
                .sorted(Comparator.comparingDouble(Stall::share).reversed().thenComparing(Stall::reason))
                .toList();
    }
}
