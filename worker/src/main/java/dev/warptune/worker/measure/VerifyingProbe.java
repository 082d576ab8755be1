package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Status;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Makes the {@link Probe}s that compare each candidate's outputs with the right answer. */
final class VerifyingProbe {
    private final DeviceSession session;
    private final Request request;
    private final Probe probe;

    VerifyingProbe(DeviceSession session, Request request, Probe probe) {
        this.session = session;
        this.request = request;
        this.probe = probe;
    }

    void run() throws IOException, Failure, DeviceFault {
        Workspace workspace;
        try {
            workspace = session.prepare(request, probe.salt());
        } catch (Failure failure) {
            session.report(Slate.REFERENCE, DeviceSession.contain(failure));
            return;
        }
        for (int slot = 0; slot < request.candidates().size(); slot++) {
            try (LoadedVariant loaded = session.load(request, workspace, slot)) {
                if (probe.kind() == Probe.Kind.INITIAL_CONTENTS) {
                    verifyFromOtherContents(loaded);
                } else {
                    loaded.verify();
                }
                if (probe.kind() == Probe.Kind.POISONED_GUARDS) {
                    verifyBetweenPoisonedGuards(loaded);
                }
            } catch (Failure failure) {
                session.report(slot, DeviceSession.contain(failure));
            }
        }
    }

    /** Tries NaN, which survives any arithmetic, and a large number, which shows in a maximum that ignores NaN. */
    private void verifyFromOtherContents(LoadedVariant loaded) throws Failure, DeviceFault {
        GuardedArray output = loaded.arrays().stream()
                .filter(each -> each.array().name().equals(probe.array()))
                .findFirst()
                .orElseThrow();
        if (output.array().type().floating()) {
            loaded.verify(() -> output.overwrite(GuardedArray.NAN_BYTE), () -> {});
            loaded.verify(() -> output.overwrite(GuardedArray.LARGE_BYTE), () -> {});
        } else {
            loaded.verify(output::overwriteWithSmallIntegers, () -> {});
        }
    }

    private static void verifyBetweenPoisonedGuards(LoadedVariant loaded) throws Failure, DeviceFault {
        List<GuardedArray.Side> bothSides = List.of(GuardedArray.Side.values());
        Optional<String> mismatch = mismatch(loaded, loaded.arrays(), bothSides);
        if (mismatch.isEmpty()) {
            return;
        }
        for (GuardedArray array : loaded.arrays()) {
            for (GuardedArray.Side side : bothSides) {
                Optional<String> alone = mismatch(loaded, List.of(array), List.of(side));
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

    private static Optional<String> mismatch(
            LoadedVariant loaded, List<GuardedArray> arrays, List<GuardedArray.Side> sides)
            throws Failure, DeviceFault {
        try {
            loaded.verify(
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
            return Optional.of(DeviceSession.contain(failure).message());
        }
    }
}
