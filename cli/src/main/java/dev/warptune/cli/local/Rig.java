package dev.warptune.cli.local;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.recording.Recording;
import dev.warptune.worker.devices.Devices;
import dev.warptune.worker.replay.ReplayRunner;
import dev.warptune.worker.runner.Runner;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The devices that this process uses, of any back ends. The one place where a back end gets its name. */
public final class Rig implements AutoCloseable {
    private static final Pattern GPU = Pattern.compile("cuda(?::(\\d{1,4}))?");
    private static final String REPLAY = "replay:";

    private final List<Devices> opened = new ArrayList<>();
    private final List<Runner> runners = new ArrayList<>();

    /** @param devices as {@code --device} takes them */
    public record Choice(List<String> devices, Duration replayDelay) {
        public static final Choice DEFAULT = new Choice(List.of(), Duration.ZERO);

        public Choice {
            for (String device : devices) {
                if (!device.equals("cpu")
                        && !device.startsWith(REPLAY)
                        && !GPU.matcher(device).matches()) {
                    throw Problem.badInput("a device is cpu, cuda, cuda:N or replay:FILE, not '" + device + "'");
                }
            }
        }

        boolean onlyReplays() {
            return !devices.isEmpty() && devices.stream().allMatch(device -> device.startsWith(REPLAY));
        }

        public Choice orElse(String device) {
            return devices.isEmpty() ? new Choice(List.of(device), replayDelay) : this;
        }
    }

    private Rig() {}

    /** @param withoutGpu what else the user can do, should there be none */
    public static Rig open(Choice choice, Blobs blobs, Scratch scratch, String withoutGpu) throws IOException {
        Rig rig = new Rig();
        try {
            rig.addRecordings(choice);
            rig.addGpus(choice.devices(), blobs, scratch, withoutGpu);
            if (choice.devices().contains("cpu")) {
                rig.add(Devices.cpu(blobs, scratch.folder("cpu")));
            }
            return rig;
        } catch (IOException | RuntimeException e) {
            rig.close();
            throw e;
        }
    }

    public List<Runner> runners() {
        return List.copyOf(runners);
    }

    /**
     * The GPUs again, as they serve campaigns that need nvcc.
     *
     * @throws Problem when there are GPUs and no nvcc that works for them
     */
    public List<Runner> nvccRunners() throws InterruptedException {
        List<Runner> able = new ArrayList<>();
        for (Devices devices : opened) {
            able.addAll(devices.nvccRunners());
        }
        return able;
    }

    List<Runner> runnersFor(Campaign campaign) throws InterruptedException {
        if (!campaign.needsNvcc()) {
            return runners();
        }
        return Stream.concat(
                        runners.stream().filter(runner -> runner.kind().backend() != DeviceKind.Backend.CUDA),
                        nvccRunners().stream())
                .toList();
    }

    Map<String, Duration> timeSpent() {
        Map<String, Duration> spent = new HashMap<>();
        opened.forEach(
                devices -> devices.timeSpent().forEach((phase, time) -> spent.merge(phase, time, Duration::plus)));
        return spent;
    }

    @Override
    public void close() {
        opened.forEach(Devices::close);
    }

    private void addRecordings(Choice choice) {
        Map<String, Recording> read = new HashMap<>();
        for (String device : choice.devices()) {
            if (device.startsWith(REPLAY)) {
                Recording recording =
                        read.computeIfAbsent(device.substring(REPLAY.length()), file -> Recording.read(Path.of(file)));
                runners.add(new ReplayRunner(recording, REPLAY + runners.size(), choice.replayDelay()));
            }
        }
    }

    private void addGpus(List<String> devices, Blobs blobs, Scratch scratch, String withoutGpu) throws IOException {
        List<Matcher> gpus =
                devices.stream().map(GPU::matcher).filter(Matcher::matches).toList();
        if (gpus.isEmpty()) {
            return;
        }
        List<Integer> ordinals = devices.contains("cuda")
                ? List.of()
                : gpus.stream()
                        .map(gpu -> Integer.valueOf(gpu.group(1)))
                        .distinct()
                        .toList();
        try {
            add(Devices.cuda(ordinals, blobs, scratch.folder("cuda")));
        } catch (Problem missing) {
            throw new Problem(missing.kind(), missing.getMessage() + "\n" + withoutGpu + ".", missing);
        }
    }

    private void add(Devices devices) {
        opened.add(devices);
        runners.addAll(devices.runners());
    }
}
