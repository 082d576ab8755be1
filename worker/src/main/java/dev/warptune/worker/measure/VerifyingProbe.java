package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Status;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Makes the {@link Probe}s that compare each candidate's outputs with the right answer. */
final class VerifyingProbe {
    private final Bench bench;
    private final Request request;
    private final Probe probe;

    VerifyingProbe(Bench bench, Request request, Probe probe) {
        this.bench = bench;
        this.request = request;
        this.probe = probe;
    }

    void run() throws IOException, Failure, DeviceFault {
        Workspace workspace;
        try {
            workspace = bench.prepare(request, probe.salt());
        } catch (Failure failure) {
            bench.report(Slate.REFERENCE, Bench.contain(failure));
            return;
        }
        for (int slot = 0; slot < request.candidates().size(); slot++) {
            try (Trial trial = bench.load(request, workspace, slot)) {
                if (probe.kind() == Probe.Kind.INITIAL_CONTENTS) {
                    verifyFromOtherContents(trial);
                } else {
                    trial.verify();
                }
                if (probe.kind() == Probe.Kind.POISONED_GUARDS) {
                    verifyBetweenPoisonedGuards(trial);
                }
            } catch (Failure failure) {
                bench.report(slot, Bench.contain(failure));
            }
        }
    }

    /** NaN shows in arithmetic, even times zero. A large number shows in a maximum, which passes over NaN. */
    private void verifyFromOtherContents(Trial trial) throws Failure, DeviceFault {
        GuardedArray output = trial.arrays().stream()
                .filter(each -> each.array().name().equals(probe.array()))
                .findFirst()
                .orElseThrow();
        if (output.array().type().floating()) {
            trial.verify(() -> output.overwrite(GuardedArray.NAN_BYTE), () -> {});
            trial.verify(() -> output.overwrite(GuardedArray.LARGE_BYTE), () -> {});
        } else {
            trial.verify(output::overwriteWithSmallIntegers, () -> {});
        }
    }

    private static void verifyBetweenPoisonedGuards(Trial trial) throws Failure, DeviceFault {
        List<GuardedArray.Side> bothSides = List.of(GuardedArray.Side.values());
        Optional<String> mismatch = mismatch(trial, trial.arrays(), bothSides);
        if (mismatch.isEmpty()) {
            return;
        }
        for (GuardedArray array : trial.arrays()) {
            for (GuardedArray.Side side : bothSides) {
                Optional<String> alone = mismatch(trial, List.of(array), List.of(side));
                if (alone.isPresent()) {
                    throw Failure.contained(
                            Status.WRONG_RESULT,
                            "reads " + side + " of " + array.array().name() + ": with "
                                    + (array.array().type().floating() ? "NaN" : "other values") + " there, "
                                    + alone.get());
                }
            }
        }
        throw Failure.contained(Status.WRONG_RESULT, "with NaN around its arrays, " + mismatch.get());
    }

    private static Optional<String> mismatch(Trial trial, List<GuardedArray> arrays, List<GuardedArray.Side> sides)
            throws Failure, DeviceFault {
        try {
            trial.verify(
                    () -> {
                        for (GuardedArray array : arrays) {
                            array.poisonGuards(sides);
                        }
                    },
                    () -> {
                        for (GuardedArray array : arrays) {
                            array.restoreGuards();
                        }
                    });
            return Optional.empty();
        } catch (Failure failure) {
            return Optional.of(Bench.contain(failure).message());
        }
    }
}
