import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Conditions;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Resources;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.core.Plan;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Request;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Fills a store as a year of a team's tuning would, with made-up times. Usage: Filler DATA RESULTS.
 *
 * <p>"huge" has 100,000 variants on an H100 and an H200. "nightly" has a fresh run on both for each day of the year.
 * The rest is kernels of 1,000 variants named k0, k1 and so on, tuned on an A100 too, in four versions of their source
 * of which the last has two sizes.
 */
public final class Filler {
    private static final List<DeviceKind> KINDS = List.of(
            kind("NVIDIA H100 80GB HBM3", "sm_90"), kind("NVIDIA H200", "sm_90"), kind("NVIDIA A100-SXM4-80GB", "sm_80"));
    private static final int FINALISTS = 32;
    private static final int RESULTS_IN_A_WRITE = 250;
    private static final String CAMPAIGN = """
            name: %s
            kernel: {source: kernel.cu, function: kernel}
            sizes: {n: %s}
            parameters:
              BLOCK: range(32, %d, 32)
              TILE: range(1, %d)
              UNROLL: [1, 2, 4, 8, 16]
              VEC: [1, 2, 4, 8, 16]
              PLACEMENT: [shared, l1]
            constraints: [n %% VEC == 0]
            launch: {block: BLOCK, grid: "ceil_div(n, BLOCK * VEC)"}
            arguments:
              - {name: out, type: float32, length: n, output: true}
            metrics:
              GB/s: 4 * n / time / 1e9
            """;

    private final Store store;
    private final Path files;
    private final SplittableRandom random = new SplittableRandom(1);
    private long results;
    private int runs;

    private Filler(Store store, Path files) {
        this.store = store;
        this.files = files;
    }

    public static void main(String[] arguments) throws IOException {
        DataFolder data = new DataFolder(Path.of(arguments[0]));
        try (DataFolder.Claim claim = data.claim();
                Store store = Store.open(data)) {
            Filler filler = new Filler(store, claim.scratch().root());
            filler.run(filler.campaign("huge", 0, "16777216", 25, 80), 2);
            Campaign nightly = filler.campaign("nightly", 0, "16777216", 5, 2);
            for (int day = 0; day < 365; day++) {
                filler.run(nightly, 2);
            }
            for (int kernel = 0; kernel == 0 || filler.results < Long.parseLong(arguments[1]); kernel++) {
                for (int version = 0; version < 4; version++) {
                    String sizes = version < 3 ? "1048576" : "[1048576, 16777216]";
                    filler.run(filler.campaign("k" + kernel, version, sizes, 10, 2), 3);
                }
            }
            System.out.printf("%,d results in %,d campaigns%n", filler.results, filler.runs);
        }
    }

    private Campaign campaign(String name, int version, String sizes, int blocks, int tiles) throws IOException {
        Files.writeString(files.resolve("kernel.cu"), "// " + name + version + "\n__global__ void kernel(float *out) {}\n");
        Path file = Files.writeString(files.resolve("kernel.yaml"), CAMPAIGN.formatted(name, sizes, 32 * blocks + 1, tiles + 1));
        LocalCampaign read = LocalCampaign.read(file, List.of());
        for (Hash hash : read.campaign().submission().files().values()) {
            try (InputStream content = read.blobs().open(hash)) {
                store.blobs().put(hash, content);
            }
        }
        return read.campaign();
    }

    private void run(Campaign campaign, int devices) {
        String id = Hash.ofValues("run", runs).brief();
        Request request = new Request(campaign.submission(), null, null, null, true, List.of());
        Instant created = Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofHours(2L * runs++));
        List<TargetRecord> targets = new ArrayList<>();
        for (DeviceKind kind : KINDS.subList(0, devices)) {
            for (int size = 0; size < campaign.instances().size(); size++) {
                targets.add(target(new TargetId(id, targets.size()), campaign, size, kind));
            }
        }
        store.change().save(new Plan(campaign, request).begin(id, false, created).with(State.FINISHED, targets, List.of())).commit();
    }

    private TargetRecord target(TargetId id, Campaign campaign, int size, DeviceKind kind) {
        Instance instance = campaign.instances().get(size);
        // Devices agree on what is good only in part, so that an architecture's config is seldom anyone's winner.
        double[] ideal = new Random(campaign.name().hashCode()).doubles(5).map(shared -> shared + random.nextDouble(0.3)).toArray();
        List<Result> all = new ArrayList<>();
        Store.Changes changes = store.change();
        for (PrimitiveIterator.OfLong indices = instance.space().all(); indices.hasNext(); ) {
            long index = indices.nextLong();
            Result result = new Result(index, instance.space().config(index), outcome(instance, index, ideal), "node" + (index / 50 % 4) + "/cuda:0", false, null);
            all.add(result);
            changes.keep(id, result).remember(Hash.ofValues(id, index), new Remembered(result.outcome(), result.card(), null));
            if (++results % RESULTS_IN_A_WRITE == 0) {
                changes.commit();
                changes = store.change();
            }
        }
        List<Result> passed = all.stream().filter(result -> result.outcome() instanceof Outcome.Passed).toList();
        List<Pick> picks = new ArrayList<>();
        for (Result finalist : passed.stream().sorted(Comparator.comparingDouble(Filler::firstSample)).limit(FINALISTS).toList()) {
            changes.keep(id, finalist.confirmedAt(firstSample(finalist)));
            picks.add(pick(instance, finalist));
        }
        changes.commit();
        Pick best = picks.get(0);
        Estimate cost = new Estimate(best.timeUs(), best.intervalUs().get(0), best.intervalUs().get(1));
        Verdict verdict = new Verdict(best, cost, picks.subList(1, 8), pick(instance, passed.get(0)), true, FINALISTS);
        List<TargetRecord.Failure> failures = all.stream()
                .filter(result -> result.outcome() instanceof Outcome.Failed)
                .limit(1)
                .map(result -> new TargetRecord.Failure(Status.LAUNCH_ERROR, result.config(), "too many resources requested"))
                .toList();
        Map<Status, Long> counts = Map.of(Status.PASSED, (long) passed.size(), Status.LAUNCH_ERROR, (long) all.size() - passed.size());
        TargetRecord.Progress progress = new TargetRecord.Progress((long) all.size(), counts, 0, failures);
        return new TargetRecord(kind, size, instance.size(), TargetRecord.Stage.DONE, progress, Duration.ofMinutes(1), verdict, List.of(), null);
    }

    private Outcome outcome(Instance instance, long index, double[] ideal) {
        if (index > 0 && random.nextInt(50) == 0) {
            return new Outcome.Failed(Status.LAUNCH_ERROR, Outcome.Phase.RUN, "too many resources requested");
        }
        double cost = 1;
        for (int parameter = 0; parameter < ideal.length; parameter++) {
            double place = instance.space().digit(index, parameter) / (double) instance.space().parameters().get(parameter).values().size();
            cost += Math.pow(place - ideal[parameter], 2);
        }
        double timeUs = 40 * cost * random.nextDouble(1, 1.03);
        List<Double> samples = random.doubles(3, 1, 1.005).map(noise -> Math.rint(1000 * timeUs * noise) / 1000).boxed().toList();
        return new Outcome.Passed(
                samples, List.of(), Hash.ofValues(index), new Resources(24 + (int) (index % 5) * 8, 0, 0, 0, 4096, 0.75), new Conditions(1980, 2619, 45, 310.5, false));
    }

    private static Pick pick(Instance instance, Result result) {
        Outcome.Passed passed = (Outcome.Passed) result.outcome();
        double timeUs = firstSample(result);
        return new Pick(result.config(), timeUs, List.of(timeUs * 0.997, timeUs * 1.003), instance.metrics(result.config(), timeUs / 1e6), null, passed.resources(), passed.conditions());
    }

    private static double firstSample(Result result) {
        return ((Outcome.Passed) result.outcome()).samplesUs().get(0);
    }

    private static DeviceKind kind(String device, String arch) {
        return new DeviceKind(DeviceKind.Backend.CUDA, device, arch, "580.178.04", "NVRTC 13.0", List.of());
    }
}
