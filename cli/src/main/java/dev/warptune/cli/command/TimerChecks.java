package dev.warptune.cli.command;

import dev.warptune.cli.command.SelftestCommand.Check;
import dev.warptune.cli.local.Rig;
import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.common.workload.Variant;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.runner.Runner;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.PrimitiveIterator;

/** Checks for timing mistakes that show only on a GPU, with the kernels of configs/faults/timing.cu. */
record TimerChecks(Runner gpu, Campaign cold, Campaign warm) {
    /** Long enough for the GPU to count as having been idle. */
    private static final Duration REST = Duration.ofSeconds(1);

    static List<Check> onEveryGpu(Context context, Rig.Choice choice, Scratch scratch)
            throws IOException, InterruptedException {
        LocalCampaign cold = LocalCampaign.read(context.shipped("faults/timing.yaml"), List.of());
        LocalCampaign warm = LocalCampaign.read(context.shipped("faults/timing-warm.yaml"), List.of());
        List<Check> checks = new ArrayList<>();
        try (Rig rig = Rig.open(
                choice.orElse(cold.campaign().language()), cold.blobs(), scratch, "It was there a moment ago")) {
            for (Runner gpu : rig.runners()) {
                checks.addAll(new TimerChecks(gpu, cold.campaign(), warm.campaign()).run());
            }
        } catch (DeviceFault | UnlaunchableException e) {
            throw Problem.environment("cannot check the timer: " + e.getMessage(), e);
        }
        return checks;
    }

    private List<Check> run() throws DeviceFault, UnlaunchableException, InterruptedException {
        double flushed = times(cold, 0, "chase").getMin();
        double cached = times(warm, 0, "chase").getMin();
        double little = times(cold, 0, "linger").getMin();
        double much = times(cold, 1, "linger").getMin();
        double empty = times(cold, 0, "empty").getMin();
        Thread.sleep(REST.toMillis());
        DoubleSummaryStatistics alike = times(cold, 0, "cycles");
        return List.of(
                check("cold_is_slower", flushed > 1.1 * cached, us(flushed) + " cold, " + us(cached) + " warm"),
                check(
                        "restoring_is_not_timed",
                        Math.abs(much - little) < 0.1 * little,
                        us(little) + " with 1 KB to restore, " + us(much) + " with 256 MB"),
                check("empty_kernel_takes_time", empty > 0 && empty < little / 2, us(empty)),
                check(
                        "first_after_a_rest_ties",
                        alike.getMax() < 1.05 * alike.getMin(),
                        "eight alike take " + us(alike.getMin()) + " to " + us(alike.getMax())));
    }

    private Check check(String name, boolean ok, String found) {
        return new Check("passed_" + name, gpu.kind().device(), Status.PASSED, ok, found);
    }

    private static String us(double time) {
        return String.format(Locale.ROOT, "%.2f us", time);
    }

    /** The times, in microseconds, of one kernel's variants at one of the campaign's sizes. */
    private DoubleSummaryStatistics times(Campaign campaign, int size, String kernel)
            throws DeviceFault, UnlaunchableException, InterruptedException {
        Instance instance = campaign.instances().get(size);
        List<Job.Entry> entries = new ArrayList<>();
        for (PrimitiveIterator.OfLong all = instance.space().all(); all.hasNext(); ) {
            long index = all.nextLong();
            Variant variant = instance.variant(index);
            if (String.valueOf(variant.config().values().get("KERNEL")).equals(kernel)) {
                entries.add(new Job.Entry(index, variant));
            }
        }
        List<Outcome> outcomes = new ArrayList<>();
        gpu.run(
                new Job(
                        new Job.Id(kernel, size, 0),
                        Job.Purpose.SCREEN,
                        instance.workload(),
                        campaign.limits(),
                        entries,
                        null,
                        false,
                        0),
                report -> {
                    if (report instanceof Report.Screened screened) {
                        screened.measurements().forEach(measured -> outcomes.add(measured.outcome()));
                    } else if (report instanceof Report.ReferenceFailed failed) {
                        outcomes.add(failed.failure());
                    }
                });
        DoubleSummaryStatistics times = new DoubleSummaryStatistics();
        for (Outcome outcome : outcomes) {
            if (!(outcome instanceof Outcome.Passed passed)) {
                throw new DeviceFault(kernel + " gave " + outcome);
            }
            times.accept(Estimate.location(passed.samplesUs()));
        }
        return times;
    }
}
