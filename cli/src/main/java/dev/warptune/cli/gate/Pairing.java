package dev.warptune.cli.gate;

import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.common.statistics.Ratio;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The samples of one of today's variants and of the saved winner, from the rounds in which both ran. */
final class Pairing {
    private final Config config;
    private final double tolerancePercent;
    private final List<Double> savedUs = new ArrayList<>();
    private final List<Double> todayUs = new ArrayList<>();
    private final List<Ratio> byProcess = new ArrayList<>();
    private boolean sameProgram;

    Pairing(Config config, double tolerancePercent) {
        this.config = config;
        this.tolerancePercent = tolerancePercent;
    }

    /** Adds the outcomes of one final round. Each call must bring those of a new process. */
    void add(Outcome.Passed saved, Outcome.Passed today) {
        savedUs.addAll(saved.samplesUs());
        todayUs.addAll(today.samplesUs());
        byProcess.add(Ratio.of(today.samplesUs(), saved.samplesUs()));
        sameProgram = saved.code() != null && Objects.equals(saved.code(), today.code());
    }

    Config config() {
        return config;
    }

    double savedUs() {
        return Estimate.location(savedUs);
    }

    double todayUs() {
        return Estimate.location(todayUs);
    }

    Ratio ratio() {
        return Ratio.of(todayUs, savedUs);
    }

    /** Whether today's variant is known to be within the tolerance, so that no more samples are needed. */
    boolean cleared() {
        return sameProgram || byProcess.stream().anyMatch(ratio -> ratio.high() <= limit());
    }

    boolean seemsSlower() {
        return !cleared() && ratio().value() > limit();
    }

    /** Every process must agree: a slowdown in only some comes from their memory layout or from a disturbance. */
    boolean slower() {
        return !sameProgram && ratio().low() > limit() && byProcess.stream().allMatch(ratio -> ratio.value() > limit());
    }

    boolean faster() {
        return !sameProgram && ratio().high() < 1 / limit();
    }

    private double limit() {
        return 1 + tolerancePercent / 100;
    }
}
