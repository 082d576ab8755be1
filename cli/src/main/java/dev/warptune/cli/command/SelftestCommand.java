package dev.warptune.cli.command;

import dev.warptune.cli.local.Tuning;
import dev.warptune.cli.terminal.Table;
import dev.warptune.cli.terminal.Words;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.store.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(description = "Run a kernel that fails in every known way, and check that each failure is named correctly.")
final class SelftestCommand implements Callable<Integer> {
    private final Context context;

    /** @param fault begins with the status that it must get */
    record Check(
            String fault,
            String device,
            Status status,
            boolean ok,
            @Nullable String message) {}

    SelftestCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        context.requireNoServerOption("run it on the worker's machine");
        List<Check> checks = new ArrayList<>();
        try (Scratch scratch = Scratch.temporary();
                Tuning tuning = new Tuning(new DataFolder(scratch.folder("data")), context.terminal())) {
            List<Tuning.Finish> finishes = tuning.runOnGpuOrCpu(
                    campaigns("faults", "passing", "finalists", "sanitized"),
                    campaigns("faults-cpu", "passing-cpu", "finalists-cpu"));
            for (Tuning.Finish finish : finishes) {
                CampaignExit.of(finish.status());
                checks.addAll(new FaultChecks(tuning.queries(), finish.status(), context.terminal()).all());
            }
            if (finishes.get(0).status().targets().stream()
                    .anyMatch(target -> target.arch().startsWith("sm_"))) {
                checks.addAll(TimerChecks.onEveryGpu(context, scratch));
            }
        }
        context.answer(checks, () -> {
            Table table = new Table("", "fault", "device", "named", "message");
            checks.forEach(check -> table.add(
                    check.ok() ? "ok" : "WRONG",
                    check.fault(),
                    check.device(),
                    check.status().toString(),
                    Words.firstLine(check.message())));
            context.terminal().print(table.toString());
        });
        if (!checks.stream().allMatch(Check::ok)) {
            throw Problem.noAnswer("some faults were named wrongly, or some times were not as they must be");
        }
        return 0;
    }

    private List<Path> campaigns(String... names) {
        return Stream.of(names)
                .map(name -> context.shipped("faults/" + name + ".yaml"))
                .toList();
    }
}
