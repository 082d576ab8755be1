package dev.warptune.worker.measure;

import dev.warptune.common.outcome.FinalistTimings;
import dev.warptune.common.outcome.Resources;
import dev.warptune.common.workload.Invocation;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Measures the {@link FinalistTimings} of one final round's variants, once their own samples have been taken. */
final class FinalistTimer {
    private static final int SAMPLES = 9;
    private static final int OTHER_CACHE_ROUNDS = 7;

    /** For one figure. A long kernel gets fewer samples, and has less noise. */
    private static final Duration ENOUGH = Duration.ofMillis(30);

    /** Filling a GPU's whole cache takes some tens of microseconds, which is nothing to a kernel longer than this. */
    private static final double LONGEST_FOR_CACHE_US = 500;

    private final Workspace workspace;
    private final boolean otherCacheMatters;
    private final Map<LoadedVariant, Double> otherCacheUs = new HashMap<>();
    private final @Nullable Double referenceUs;

    FinalistTimer(DeviceSession session, Request request, Workspace workspace, double fastestUs)
            throws IOException, Failure, DeviceFault {
        this.workspace = workspace;
        otherCacheMatters = request.workload().language().dialect().launched()
                && request.candidates().size() > 1
                && fastestUs < LONGEST_FOR_CACHE_US;
        referenceUs = timeReference(session, request);
    }

    /** How often to call {@link #sampleOtherCache} for all finalists in turn, so that a disturbance falls on them alike. */
    int otherCacheRounds() {
        return otherCacheMatters ? OTHER_CACHE_ROUNDS : 0;
    }

    /** Keeps the fastest sample, since there are too few to tell an outlier by. */
    void sampleOtherCache(LoadedVariant loaded) throws Failure, DeviceFault {
        loaded.interrupted();
        otherCacheUs.merge(
                loaded,
                loaded.sample(!workspace.cold(), loaded.invocation().launches().size()),
                Math::min);
    }

    FinalistTimings time(LoadedVariant loaded) throws Failure, DeviceFault {
        loaded.interrupted();
        return new FinalistTimings(
                loaded.invocation().callees().size() > 1 ? steps(loaded) : List.of(),
                otherCacheUs.get(loaded),
                referenceUs);
    }

    /** Times ever longer beginnings of the run, since a timer between two steps would itself part them. */
    private List<FinalistTimings.StepTime> steps(LoadedVariant loaded) throws Failure, DeviceFault {
        Invocation invocation = loaded.invocation();
        int count = invocation.callees().size();
        int[] launches = new int[count];
        invocation.launches().forEach(launch -> launches[launch.step()]++);
        double[] endsUs = new double[count + 1];
        for (int step = 0, done = 0; step < count; step++) {
            done += launches[step];
            endsUs[step + 1] = Math.max(endsUs[step], median(loaded, workspace.cold(), done));
        }
        List<Resources> resources = loaded.resourcesOfSteps();
        return IntStream.range(0, count)
                .mapToObj(i -> new FinalistTimings.StepTime(
                        invocation.callees().get(i).step(),
                        invocation.callees().get(i).function(),
                        launches[i],
                        (endsUs[i + 1] - endsUs[i]) / endsUs[count],
                        resources.isEmpty() ? null : resources.get(i)))
                .toList();
    }

    private @Nullable Double timeReference(DeviceSession session, Request request)
            throws IOException, Failure, DeviceFault {
        Workload.Reference written = request.workload().reference();
        if (written == null
                || !written.kernel().host()
                || written.kernel().equals(request.workload().kernel())) {
            return null;
        }
        try (LoadedVariant reference = session.load(request, workspace, Slate.REFERENCE)) {
            reference.verify();
            return median(
                    reference,
                    workspace.cold(),
                    reference.invocation().launches().size());
        } catch (Failure failure) {
            // It has given the right answer, so the finalists stand though it cannot be timed.
            DeviceSession.contain(failure);
            return null;
        }
    }

    private static double median(LoadedVariant loaded, boolean cold, int launches) throws Failure, DeviceFault {
        List<Double> samples = new ArrayList<>();
        long start = System.nanoTime();
        do {
            samples.add(loaded.sample(cold, launches));
        } while (samples.size() < SAMPLES && (samples.size() % 2 == 0 || System.nanoTime() - start < ENOUGH.toNanos()));
        Collections.sort(samples);
        return samples.get(samples.size() / 2);
    }
}
