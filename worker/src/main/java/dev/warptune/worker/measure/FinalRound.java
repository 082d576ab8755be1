package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Conditions;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.StoppingRule;
import dev.warptune.common.workload.Argument;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/** Verifies the leaders on fresh inputs, then times them in rounds, each round in a new order. */
final class FinalRound {
    private static final int FRESH_INPUTS = 3;

    private final Bench bench;
    private final Request request;
    private final Random random;
    private final List<Contender> standing = new ArrayList<>();
    private final Map<Integer, Outcome> outcomes = new TreeMap<>();
    private Optional<Conditions> conditions = Optional.empty();

    private record Contender(Trial trial, List<Double> samplesUs, List<Double> energyUj) {}

    private interface Step {
        void take(Contender contender) throws Failure, DeviceFault;
    }

    FinalRound(Bench bench, Request request, long seed) {
        this.bench = bench;
        this.request = request;
        random = new Random(seed);
    }

    void run() throws IOException, Failure, DeviceFault, InterruptedException {
        try (Bench.Turn turn = bench.turn()) {
            Workspace workspace = bench.prepare(request, 0);
            if (request.workload().arguments().stream().anyMatch(Argument.Scratch.class::isInstance)) {
                // Only once the scratch memory has grown to fit them all do they get the same addresses.
                load(workspace);
                standing.forEach(contender -> contender.trial.close());
                standing.clear();
            }
            load(workspace);
            for (int i = 0; i < FRESH_INPUTS; i++) {
                boolean fresh = workspace.takesFreshInputs();
                bench.prepare(request, fresh ? random.nextLong() | 1 : 0);
                everyone(fresh ? "on fresh inputs, " : "", contender -> contender.trial.verify());
            }
            bench.prepare(request, 0);
            everyone("", contender -> contender.trial.verify());
            time();
            for (int round = 0; request.workload().timing().energy() && round < StoppingRule.MIN_ROUNDS; round++) {
                everyone("", contender -> {
                    contender.energyUj.add(bench.energy.microjoules(contender.trial, workspace));
                    contender.trial.recheck();
                });
            }
            Double peakGbS = request.peak() ? bench.peakGbS(request) : null;
            for (Contender contender : standing) {
                outcomes.put(
                        contender.trial.slot(),
                        contender
                                .trial
                                .passed(contender.samplesUs, contender.energyUj, conditions)
                                .withPeak(peakGbS));
                contender.trial.close();
            }
        }
        outcomes.forEach(bench::report);
    }

    private void load(Workspace workspace) throws IOException, Failure, DeviceFault {
        for (int slot = 0; slot < request.candidates().size(); slot++) {
            try {
                standing.add(new Contender(bench.load(request, workspace, slot), new ArrayList<>(), new ArrayList<>()));
            } catch (Failure failure) {
                outcomes.put(slot, Bench.contain(failure));
            }
        }
    }

    private void time() throws Failure, DeviceFault, InterruptedException {
        long start = System.nanoTime();
        do {
            Map<Trial, Double> round = bench.weather.unthrottled(this::round);
            standing.forEach(contender -> contender.samplesUs.add(Objects.requireNonNull(round.get(contender.trial))));
            if (conditions.filter(Conditions::throttled).isEmpty()) {
                conditions = bench.weather.conditions();
            }
        } while (!StoppingRule.finalRoundDone(
                standing.stream().map(Contender::samplesUs).toList(), Duration.ofNanos(System.nanoTime() - start)));
    }

    /** Every sample is verified, which gives a race many chances to show. */
    private Map<Trial, Double> round() throws Failure, DeviceFault {
        Map<Trial, Double> times = new HashMap<>();
        everyone("in the final round, ", contender -> {
            times.put(contender.trial, contender.trial.sample());
            contender.trial.recheck();
        });
        return times;
    }

    /** In a new order. Whoever fails is out. */
    private void everyone(String when, Step step) throws Failure, DeviceFault {
        Collections.shuffle(standing, random);
        for (Iterator<Contender> next = standing.iterator(); next.hasNext(); ) {
            Contender contender = next.next();
            try {
                step.take(contender);
            } catch (Failure failure) {
                Outcome.Failed failed = Bench.contain(failure);
                outcomes.put(
                        contender.trial.slot(),
                        new Outcome.Failed(failed.status(), failed.phase(), when + failed.message()));
                contender.trial.close();
                next.remove();
            }
        }
    }
}
