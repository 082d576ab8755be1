package dev.warptune.cli.command;

import dev.warptune.cli.local.Tuning;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Tune the table lookup that comes with warptune: on the GPU or, with none, its C version on the CPU.")
final class DemoCommand implements Callable<Integer> {
    private final Context context;

    @Option(names = "--timings", description = "Also print where the time went.")
    private boolean timings;

    DemoCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        context.requireNoServerOption("`warptune submit` runs a campaign on a fleet");
        try (Tuning tuning = new Tuning(context.data(), context.terminal())) {
            Tuning.Finish finish = tuning.runOnGpuOrCpu(
                    context.shipped("lookup/lookup.yaml"), context.shipped("lookup/lookup-cpu.yaml"));
            int status = CampaignExit.ofTuning(context, finish, timings);
            if (status == 0 && !context.json()) {
                String name = finish.status().name();
                context.terminal()
                        .note("\nNext: `warptune best " + name + "`, `warptune results " + name
                                + "`, or tune a kernel of your own.");
            }
            return status;
        }
    }
}
