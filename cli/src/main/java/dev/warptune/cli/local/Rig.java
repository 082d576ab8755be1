package dev.warptune.cli.local;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import dev.warptune.worker.devices.Backends;
import dev.warptune.worker.pipeline.Backend;
import dev.warptune.worker.pipeline.OpenDevices;
import dev.warptune.worker.runner.RemoteCompilers;
import dev.warptune.worker.runner.Runner;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The devices that this process uses, of any back ends.  */
public final class Rig implements AutoCloseable {
    private final List<OpenDevices> opened = new ArrayList<>();

    /** @param devices as {@code --device} takes them */
    public record Choice(List<String> devices, Duration replayDelay) {
        public static final Choice DEFAULT = new Choice(List.of(), Duration.ZERO);

        public Choice {
            devices.forEach(Backends::owning);
        }

        boolean onlyReplays() {
            return !devices.isEmpty() && devices.stream().noneMatch(Backends::runsCode);
        }

        /** If no device was chosen, chooses every device of the language's back end. */
        public Choice orElse(Language language) {
            return orElse(Backends.of(language).name());
        }

        public Choice orElse(String device) {
            return devices.isEmpty() ? new Choice(List.of(device), replayDelay) : this;
        }
    }

    private Rig() {}

    /** @param withoutGpu advice that is added to the error message if there is no GPU */
    public static Rig open(Choice choice, Blobs blobs, Scratch scratch, String withoutGpu) throws IOException {
        return open(choice, Optional.empty(), blobs, scratch, withoutGpu);
    }

    /** @param expected the extra toolchain of the first campaign, whose compilers then start at once */
    static Rig open(Choice choice, Optional<String> expected, Blobs blobs, Scratch scratch, String withoutGpu)
            throws IOException {
        Rig rig = new Rig();
        try {
            for (Backend backend : Backends.ALL) {
                List<String> own =
                        choice.devices().stream().filter(backend::owns).toList();
                if (!own.isEmpty()) {
                    rig.add(backend, own, choice.replayDelay(), expected, blobs, scratch, withoutGpu);
                }
            }
            return rig;
        } catch (IOException | RuntimeException e) {
            rig.close();
            throw e;
        }
    }

    /** See {@link OpenDevices#leaveOutFaulty}. If this throws, it has closed the rig. */
    Rig withoutFaulty() {
        try {
            for (OpenDevices devices : opened) {
                devices.leaveOutFaulty();
            }
            return this;
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            throw Problem.environment("interrupted while the devices were starting", e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public List<Runner> runners() {
        return opened.stream().flatMap(devices -> devices.runners().stream()).toList();
    }

    /** See {@link OpenDevices#leftOut}. */
    public List<String> leftOut() {
        return opened.stream().flatMap(devices -> devices.leftOut().stream()).toList();
    }

    /** See {@link OpenDevices#extraToolchains}. */
    public List<String> extraToolchains() {
        return opened.stream()
                .flatMap(devices -> devices.extraToolchains().stream())
                .toList();
    }

    /** See {@link OpenDevices#runnersWith}. */
    public List<Runner> runnersWith(String toolchain) throws InterruptedException {
        List<Runner> able = new ArrayList<>();
        for (OpenDevices devices : opened) {
            able.addAll(devices.extraToolchains().contains(toolchain) ? devices.runnersWith(toolchain) : List.of());
        }
        return able;
    }

    /** @deprecated use {@link #runnersWith} */
    @Deprecated
    public List<Runner> nvccRunners() throws InterruptedException {
        return runnersWith("nvcc");
    }

    List<Runner> runnersFor(Campaign campaign) throws InterruptedException {
        List<Runner> runners = new ArrayList<>();
        for (OpenDevices devices : opened) {
            Optional<String> extra = campaign.extraToolchain().filter(devices.extraToolchains()::contains);
            runners.addAll(extra.isPresent() ? devices.runnersWith(extra.get()) : devices.runners());
        }
        return runners;
    }

    Map<String, Duration> timeSpent() {
        Map<String, Duration> spent = new HashMap<>();
        opened.forEach(
                devices -> devices.timeSpent().forEach((phase, time) -> spent.merge(phase, time, Duration::plus)));
        return spent;
    }

    public void useCompilers(RemoteCompilers remote) {
        opened.forEach(devices -> devices.useCompilers(remote));
    }

    long compiledVariants() {
        return opened.stream().mapToLong(OpenDevices::compiledVariants).sum();
    }

    @Override
    public void close() {
        opened.forEach(OpenDevices::close);
    }

    private void add(
            Backend backend,
            List<String> devices,
            Duration delay,
            Optional<String> expected,
            Blobs blobs,
            Scratch scratch,
            String withoutGpu)
            throws IOException {
        try {
            opened.add(backend.open(devices, delay, expected, blobs, scratch.folder(backend.name())));
        } catch (Problem missing) {
            throw backend.id().timesLaunches()
                    ? new Problem(missing.kind(), missing.getMessage() + "\n" + withoutGpu + ".", missing)
                    : missing;
        }
    }
}
