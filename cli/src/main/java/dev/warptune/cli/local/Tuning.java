package dev.warptune.cli.local;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.warptune.cli.terminal.ProgressDisplay;
import dev.warptune.cli.terminal.Terminal;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.files.ArrayFile;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Heartbeat;
import dev.warptune.common.message.MemoryQueues;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import dev.warptune.coordinator.core.Forecast;
import dev.warptune.coordinator.core.Plan;
import dev.warptune.coordinator.engine.Coordinator;
import dev.warptune.coordinator.engine.Station;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.store.BlobStore;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import dev.warptune.coordinator.wording.Figures;
import dev.warptune.worker.fleet.Crew;
import dev.warptune.worker.process.Halt;
import dev.warptune.worker.runner.Runner;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A fleet of one machine. Its jobs travel in memory, or through a broker that comes up while the campaign is being read. */
public final class Tuning implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
    private static final List<String> PHASES = List.of("compile", "verify", "time", "idle");

    private final Station station;
    private final Terminal terminal;
    private final Optional<MemoryQueues> queues;
    private @Nullable PrestartedGpus early;
    private @Nullable Crew crew;

    /**
     * @param timings seconds by phase; phases overlap
     * @param compiled how many variants a compiler was run for
     */
    public record Finish(
            @JsonUnwrapped CampaignStatus status,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Double> timings,
            long compiled) {
        public Finish(CampaignStatus status, Map<String, Double> timings) {
            this(status, timings, 0);
        }
    }

    public Tuning(DataFolder data, Terminal terminal) {
        this(data, terminal, false);
    }

    public Tuning(DataFolder data, Terminal terminal, boolean overKafka) {
        this.terminal = terminal;
        station = new Station(data);
        queues = overKafka ? Optional.empty() : Optional.of(new MemoryQueues());
        if (overKafka) {
            station.startBrokerForOneMachine();
        }
        station.openStoreAhead();
        Halt.prepare();
    }

    /** Starts the GPUs now if the file looks like a campaign for them. {@link #devicesFor} must get the same choice. */
    public void expect(Path campaign, Rig.Choice choice) {
        if (PrestartedGpus.likelyFor(campaign)) {
            early = new PrestartedGpus(blobs -> open(choice.orElse(Language.USUAL), Optional.empty(), blobs));
        }
    }

    public Rig devicesFor(Plan plan, Blobs blobs, Rig.Choice choice) throws IOException {
        if (!choice.onlyReplays()) {
            plan.campaign().requireKernel();
        }
        Language language = plan.campaign().language();
        PrestartedGpus started = early;
        if (started != null && language == Language.USUAL) {
            Forecast.sample(plan, job -> Json.write(job));
            early = null;
            return started.take(blobs);
        }
        dropEarlyGpus();
        return open(choice.orElse(language), plan.campaign().extraToolchain(), blobs);
    }

    /** Prints a note if there is no GPU and the C campaign runs instead. */
    public Finish runOnGpuOrCpu(Path cuda, Path c) throws IOException, InterruptedException {
        return runOnGpuOrCpu(List.of(cuda), List.of(c)).get(0);
    }

    /** Runs the campaigns in order, and stops after the first that does not finish. */
    public List<Finish> runOnGpuOrCpu(List<Path> cuda, List<Path> c) throws IOException, InterruptedException {
        expect(cuda.get(0), Rig.Choice.DEFAULT);
        List<LocalCampaign> read = read(cuda);
        Rig found;
        try {
            found = devicesFor(read, Rig.Choice.DEFAULT);
        } catch (Problem missing) {
            terminal.note("No GPU can be used, so this runs the C version on the CPU: "
                    + Figures.firstLine(missing.getMessage()));
            read = read(c);
            found = devicesFor(read, Rig.Choice.DEFAULT);
        }
        return runAll(read, found);
    }

    /** Runs campaigns of one language in order, and stops after the first that does not finish. */
    public List<Finish> runAll(List<Path> files, Rig.Choice choice) throws IOException, InterruptedException {
        List<LocalCampaign> read = read(files);
        return runAll(read, devicesFor(read, choice));
    }

    private List<Finish> runAll(List<LocalCampaign> read, Rig devices) throws IOException, InterruptedException {
        try (Rig rig = devices) {
            List<Finish> finishes = new ArrayList<>();
            for (LocalCampaign each : read) {
                if (finishes.stream().allMatch(finish -> finish.status().state() == State.FINISHED)) {
                    finishes.add(run(Plan.of(each.campaign()), each.blobs(), rig));
                }
            }
            return finishes;
        }
    }

    private static List<LocalCampaign> read(List<Path> files) {
        return files.stream().map(file -> LocalCampaign.read(file, List.of())).toList();
    }

    private Rig devicesFor(List<LocalCampaign> campaigns, Rig.Choice choice) throws IOException {
        Blobs all = content -> campaigns.stream()
                .filter(each -> each.campaign().submission().files().containsValue(content))
                .findFirst()
                .orElse(campaigns.get(0))
                .blobs()
                .open(content);
        return devicesFor(Plan.of(campaigns.get(0).campaign()), all, choice);
    }

    /** After Ctrl-C, returns the run as cancelled. Every call must use the same devices. */
    public Finish run(Plan plan, Blobs blobs, Rig rig) throws IOException, InterruptedException {
        CompletableFuture<Void> stop = Signals.watch();
        Store store = station.store();
        List<Runner> runners = rig.runnersFor(plan.campaign());
        Map<DeviceKind, Runner> kinds = new LinkedHashMap<>();
        for (Runner runner : runners) {
            if (plan.runsOn(runner.kind())) {
                kinds.putIfAbsent(runner.kind(), runner);
            } else if (plan.request().fill() == null) {
                throw Problem.badInput(
                        runner.label() + " cannot run " + plan.campaign().name() + ": " + plan.whyNotOn(runner.kind()));
            }
        }
        kinds.forEach((kind, runner) ->
                Forecast.of(plan, kind, key -> store.recall(key).isPresent(), runner::anticipate));
        keepSources(plan, blobs, store);
        Coordinator coordinator = station.coordinator();
        if (crew == null) {
            rig.leftOut().forEach(terminal::warning);
            crew = new Crew(runners, new Crew.Setting(coordinator, Crew.hostName(), station::fail), queues);
            queues.ifPresentOrElse(coordinator::serve, station::connect);
        }
        while (coordinator.workers().size() < runners.size()) {
            station.requireWell();
            Thread.sleep(1);
        }
        CampaignStatus status = follow(coordinator, plan, coordinator.tune(plan, kinds.keySet()), stop);
        return new Finish(status, timings(crew, rig), rig.compiledVariants());
    }

    /** A new private folder, which lasts until this is closed. */
    public Path scratch(String name) throws IOException {
        return station.scratch().folder(name);
    }

    BlobStore stored() {
        return station.store().blobs();
    }

    public Queries queries() {
        return new Queries(station.store());
    }

    @Override
    public void close() throws IOException {
        dropEarlyGpus();
        // Or its consumers would poll for jobs for as long as this process lives.
        Optional.ofNullable(crew).ifPresent(Crew::stop);
        station.close();
    }

    private void dropEarlyGpus() {
        Optional.ofNullable(early).ifPresent(PrestartedGpus::close);
        early = null;
    }

    private Rig open(Rig.Choice choice, Optional<String> expected, Blobs blobs) throws IOException {
        return Rig.open(
                        choice,
                        expected,
                        blobs,
                        station.scratch(),
                        "Without a GPU here, `warptune submit` runs it on a fleet, `warptune check --compile` compiles it, and a C"
                                + " campaign tunes on the CPU")
                .withoutFaulty();
    }

    /** Stores the files from which later queries rebuild the campaign, except large arrays, which can be gigabytes. */
    private static void keepSources(Plan plan, Blobs blobs, Store store) throws IOException {
        for (Map.Entry<String, Hash> file : plan.request().submission().files().entrySet()) {
            if (!store.blobs().has(file.getValue())) {
                try (InputStream content = blobs.open(file.getValue())) {
                    boolean array = file.getKey().endsWith(".npy");
                    byte[] start = content.readNBytes(array ? ArrayFile.LARGEST_STORED_BYTES + 1 : Integer.MAX_VALUE);
                    if (!array || start.length <= ArrayFile.LARGEST_STORED_BYTES) {
                        store.blobs().put(file.getValue(), new ByteArrayInputStream(start));
                    }
                }
            }
        }
    }

    private CampaignStatus follow(Coordinator coordinator, Plan plan, String id, CompletableFuture<Void> stop)
            throws InterruptedException {
        try (ProgressDisplay progress =
                new ProgressDisplay(terminal, plan.timeLimit().isPresent())) {
            while (true) {
                station.requireWell();
                if (stop.isDone()) {
                    coordinator.cancel(id);
                }
                CampaignStatus status =
                        CampaignStatus.of(coordinator.campaign(id).orElseThrow());
                progress.show(status);
                if (status.state() != State.RUNNING) {
                    return status;
                }
                if (!status.waiting().isEmpty()) {
                    giveUpOnFaults(coordinator, id);
                }
                Thread.sleep(POLL_INTERVAL.toMillis());
            }
        }
    }

    /** A fleet waits for faulty devices to recover, but a local run fails once all of a kind are, so that its user is told. */
    private static void giveUpOnFaults(Coordinator coordinator, String id) {
        List<Heartbeat> workers = coordinator.workers();
        Set<DeviceKind> served = workers.stream()
                .filter(worker -> worker.fault() == null)
                .map(Heartbeat::kind)
                .collect(Collectors.toSet());
        String faults = workers.stream()
                .filter(worker -> !served.contains(worker.kind()))
                .map(worker -> worker.label() + " cannot be used: " + worker.fault() + "\n")
                .collect(Collectors.joining());
        if (!faults.isEmpty()) {
            coordinator.cancel(id);
            throw Problem.environment(faults + "No variant is blamed, and the same command goes on from here.");
        }
    }

    private static Map<String, Double> timings(Crew crew, Rig rig) {
        Instant now = Instant.now();
        Instant began =
                Instant.ofEpochMilli(ManagementFactory.getRuntimeMXBean().getStartTime());
        Map<String, Duration> spent = rig.timeSpent();
        Map<String, Double> seconds = new LinkedHashMap<>();
        BiConsumer<String, Duration> put = (phase, time) -> seconds.put(phase, time.toMillis() / 1e3);
        put.accept("startup", Duration.between(began, crew.firstJob().orElse(now)));
        put.accept("transport", crew.transport());
        PHASES.forEach(phase -> put.accept(phase, spent.getOrDefault(phase, Duration.ZERO)));
        put.accept("total", Duration.between(began, now));
        return seconds;
    }
}
