package dev.warptune.worker.cuda.sanitizer;

import dev.warptune.common.json.Json;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.sass.CudaTool;
import dev.warptune.worker.cuda.Gpu;
import dev.warptune.worker.cuda.SanitizedMain;
import dev.warptune.worker.measure.Probe;
import dev.warptune.worker.pipeline.CompiledEntry;
import dev.warptune.worker.pipeline.DeviceProcess;
import dev.warptune.worker.pipeline.ExclusiveDevice;
import dev.warptune.worker.pipeline.Harness;
import dev.warptune.worker.pipeline.JobSetup;
import dev.warptune.worker.pipeline.NoReference;
import dev.warptune.worker.pipeline.Sanitizer;
import dev.warptune.worker.runner.DeviceFault;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One of compute-sanitizer's tools, with a process that stays from job to job, since starting it takes seconds. */
final class SanitizerTool {
    /** The tool logs nothing after this many reports. */
    private static final int MOST_REPORTS = 1000;
    /** A report has over 100 bytes, so a log below this size has not reached that limit. */
    private static final long FULL_LOG_BYTES = 100L * MOST_REPORTS;

    private final String name;
    private final Probe probe;
    private final Path log;
    private final DeviceProcess process;
    private final ExclusiveDevice exclusive;

    /** Starts the process and does not wait for it. */
    SanitizerTool(CudaTool program, FinalistCheck check, Gpu gpu, Harness harness, Path scratch) throws DeviceFault {
        name = switch (check) {
            case MEMORY -> "memcheck";
            case RACES -> "racecheck";
            case BARRIERS -> "synccheck";
            default -> throw new IllegalArgumentException("compute-sanitizer does not check " + check);
        };
        log = scratch.toAbsolutePath().resolve(name + "-" + gpu.ordinal() + ".log");
        probe = new Probe(
                check == FinalistCheck.RACES ? Probe.Kind.WATCHED_SHARED_MEMORY : Probe.Kind.WATCHED,
                null,
                0,
                log.toString());
        List<String> command = new ArrayList<>(List.of(
                program.program().toString(),
                "--tool=" + name,
                "--log-file=" + log.toString().replace("%", "%%"),
                "--quiet",
                "--target-processes=application-only",
                "--destroy-on-device-error=kernel",
                "--show-backtrace=no",
                "--demangle=simple",
                "--max-connections=256",
                "--print-limit=" + MOST_REPORTS));
        if (check == FinalistCheck.MEMORY) {
            // Without padding, an access just past one array may land in the next.
            command.addAll(List.of("--padding=4096", "--report-api-errors=no"));
        }
        process = new DeviceProcess(
                command, SanitizedMain.class, List.of(new String(Json.write(gpu), StandardCharsets.UTF_8)), scratch);
        exclusive = new ExclusiveDevice(process, harness);
    }

    /** The objection to each entry that did not run clean, by index. */
    Map<Long, Sanitizer.Objection> run(JobSetup plan, List<CompiledEntry> entries) throws InterruptedException {
        exclusive.enter();
        try {
            Map<Long, Sanitizer.Objection> objections = new HashMap<>();
            for (List<CompiledEntry> left = entries; !left.isEmpty(); ) {
                Map<Long, Sanitizer.Objection> first = upToFirstObjection(plan, left);
                objections.putAll(first);
                int stop = left.stream()
                        .takeWhile(entry -> !first.containsKey(entry.index()))
                        .toList()
                        .size();
                left = left.stream()
                        .skip(stop)
                        .filter(entry -> !first.containsKey(entry.index()))
                        .toList();
                // What the tool could not do for one variant, it would most likely fail to do for the next.
                for (Sanitizer.Objection trouble : first.values().stream()
                        .filter(each -> !each.made())
                        .limit(1)
                        .toList()) {
                    left.forEach(entry -> objections.put(entry.index(), trouble));
                    left = List.of();
                }
            }
            return objections;
        } finally {
            exclusive.leave();
        }
    }

    /** Starts the process again after {@link #rest}, unless it is in use. */
    void wake() throws DeviceFault, InterruptedException {
        if (exclusive.enter(Duration.ZERO)) {
            try {
                process.running();
            } finally {
                exclusive.leave();
            }
        }
    }

    /** Ends the process, and so frees what it holds of the GPU's memory. */
    void rest() throws InterruptedException {
        exclusive.enter();
        try {
            process.discard();
        } finally {
            exclusive.leave();
        }
    }

    DeviceProcess process() {
        return process;
    }

    /** Stops at the first faulty program, and returns the objection for every entry that has that program. */
    private Map<Long, Sanitizer.Objection> upToFirstObjection(JobSetup plan, List<CompiledEntry> entries)
            throws InterruptedException {
        Map<Long, Sanitizer.Objection> objections = new HashMap<>();
        try {
            exclusive
                    .probe(plan, entries, probe, false)
                    .forEach((index, failure) -> objections.put(
                            index,
                            SanitizerReport.fault(failure.message())
                                    .map(fault -> new Sanitizer.Objection(true, fault))
                                    .orElseGet(() -> trouble(failure.message()))));
        } catch (DeviceFault | NoReference e) {
            objections.put(entries.get(0).index(), trouble(String.valueOf(e.getMessage())));
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        } else if (!objections.values().stream().allMatch(Sanitizer.Objection::made)
                || log.toFile().length() >= FULL_LOG_BYTES) {
            process.discard();
        }
        return objections;
    }

    private Sanitizer.Objection trouble(String message) {
        return new Sanitizer.Objection(
                false, "compute-sanitizer's " + name + " failed: " + SanitizerReport.firstLine(message));
    }
}
