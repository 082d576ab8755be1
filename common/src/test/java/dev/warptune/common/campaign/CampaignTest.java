package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Launch;
import dev.warptune.common.workload.Timing;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CampaignTest {
    @TempDir
    Path folder;

    private Sample sample() {
        return Sample.in(folder);
    }

    @Test
    void bytesAreAPositiveNumberForEachVariant() {
        Instance instance = sample().plus("bytes: 8 * n + BLOCK").instance();

        assertThat(instance.bytes(instance.baseline())).hasValue(8 * 4096 + 256);
        assertThat(sample().instance().bytes(0)).isEmpty();
        assertThat(sample().plus("bytes: n - n").refusal()).contains("c.yaml:32: bytes:", "positive number");
        assertThat(sample().plus("bytes: n / time").refusal()).contains("bytes:", "'time'");
    }

    @Test
    void theExampleEvaluatesToItsSpaceLaunchAndArguments() throws UnlaunchableException {
        Campaign campaign = sample().read();
        Instance instance = campaign.instances().get(0);

        assertThat(campaign.name()).isEqualTo("lookup");
        assertThat(campaign.language()).isEqualTo(Language.CUDA);
        assertThat(campaign.parameterNames()).containsExactly("BLOCK", "VEC", "UNROLL", "PLACEMENT");
        assertThat(campaign.search()).isEqualTo(new Search("auto", new Budget.Unlimited(), 0));
        assertThat(campaign.place("arguments")).isEqualTo(sample().file() + ":20");
        assertThat(campaign.submission().files()).containsOnlyKeys("c.yaml", "lookup.cu");
        assertThat(instance.space().combinations()).isEqualTo(32 * 3 * 4 * 3);
        assertThat(instance.space().count()).isEqualTo((32 * 3 + 16) * 3 * 3);
        Variant baseline = instance.variant(instance.baseline());
        assertThat(baseline.config()).hasToString("BLOCK=256,VEC=1,UNROLL=1,PLACEMENT=constant");
        assertThat(baseline.launch())
                .isEqualTo(new Launch(new Launch.Extent(16, 1, 1), new Launch.Extent(256, 1, 1), 0));
        assertThat(baseline.scalars()).containsExactly(new BigDecimal(4096));
        assertThat(instance.workload().reference())
                .isEqualTo(new Workload.Reference(instance.workload().kernel(), baseline));
        assertThat(instance.workload().arguments().get(0))
                .isEqualTo(new Argument.Array(
                        "out", ElementType.UINT32, 4096, new Fill.Zeros(), new Argument.Output(0, 0, null)));
        assertThat(Json.read(Json.write(instance.workload()), Workload.class)).isEqualTo(instance.workload());
    }

    @Test
    void eachCombinationOfSizesIsAnInstanceAndLaterSizesFollowEarlierOnes() {
        Sample sample = sample().with("  n: 4096", "  m: [1, 2]\n  n: [1024 * m, 1e6]");

        assertThat(sizes(sample.read())).containsExactly("m=1,n=1024", "m=1,n=1000000", "m=2,n=2048", "m=2,n=1000000");
        assertThat(sizes(sample.read("m=8"))).containsExactly("m=8,n=8192", "m=8,n=1000000");
        assertThat(sizes(sample.read("m=3,n=2**10"))).containsExactly("m=3,n=1024");
        assertThat(sizes(sample.read("m=1", "n=1024,2048", "n=[8]")))
                .containsExactly("m=1,n=1024", "m=1,n=2048", "m=1,n=8");
    }

    private static List<String> sizes(Campaign campaign) {
        return campaign.instances().stream()
                .map(instance -> instance.size().toString())
                .toList();
    }

    @Test
    void aPartialBaselineIsCompletedByTheFirstValidVariant() {
        Instance instance = sample().with("BLOCK: 256, VEC: 1, UNROLL: 1, PLACEMENT: constant", "UNROLL: 8")
                .with("n % VEC == 0", "VEC * 4 >= UNROLL")
                .instance();

        assertThat(instance.space().config(instance.baseline()))
                .hasToString("BLOCK=32,VEC=2,UNROLL=8,PLACEMENT=constant");
    }

    @Test
    void aLaunchThatFailsForOneVariantIsThatVariantsErrorAndNotTheDefaultBaseline() {
        Instance instance = sample().withoutBaseline()
                .with("ceil_div(n, BLOCK * VEC * UNROLL)", "VEC // 2")
                .instance();

        assertThat(instance.space().config(instance.baseline()))
                .hasToString("BLOCK=32,VEC=2,UNROLL=1,PLACEMENT=constant");
        assertThatThrownBy(() -> instance.variant(0))
                .isInstanceOf(UnlaunchableException.class)
                .hasMessageStartingWith("launch.grid: 'VEC // 2' is 0");
    }

    @Test
    void aScalarMayDependOnParametersAndMustFitItsType() throws UnlaunchableException {
        Instance instance = sample().with("type: int32, value: n", "type: uint8, value: BLOCK - 1")
                .instance();

        assertThat(instance.variant(0).scalars()).containsExactly(new BigDecimal(31));
        assertThatThrownBy(() -> instance.variant(instance.space().combinations() - 1))
                .hasMessageContaining("is 1023, but uint8 holds whole numbers from 0 to 255");
        assertThat(sample().with("type: int32, value: n", "type: uint64, value: 2**64 - 1")
                        .instance()
                        .variant(0)
                        .scalars())
                .containsExactly(new BigDecimal("18446744073709551615"));
    }

    @Test
    void metricsKeepTheFilesOrderAndLeaveOutThoseWithNoValue() {
        Instance instance = sample().with(
                        "metrics:", "metrics:\n  z: BLOCK\n  broken: 1 / (VEC - 1)\n  huge: 1e308 / time")
                .instance();

        assertThat(instance.metrics(instance.space().config(0), 0x1p-15))
                .containsExactly(entry("z", 32.0), entry("GB/s", 1.073741824));
    }

    @Test
    void nameSearchMetricsAndFolderAreNoPartOfTheWorkload() {
        Workload other = Sample.in(folder.resolve("some where/else"))
                .with("name: lookup", "name: other")
                .with("strategy: auto", "strategy: random, budget: 10m, seed: 7")
                .with("8 * n", "4 * n")
                .workload();

        assertThat(other).isEqualTo(sample().workload());
    }

    @Test
    void aCCampaignIsCalledAndNotLaunched() throws UnlaunchableException {
        Sample c = sample().beside("k.c", "").with("lookup.cu", "k.c");
        Instance instance = c.with(
                        "launch:\n  block: BLOCK\n  grid: ceil_div(n, BLOCK * VEC * UNROLL)\n  shared_bytes: 0\n", "")
                .instance();

        assertThat(instance.workload().language()).isEqualTo(Language.C);
        assertThat(instance.variant(0).launch()).isEqualTo(Launch.CALL);
        assertThat(c.refusal()).startsWith("c.yaml:16: launch: a C function is called");
    }

    @Test
    void aSeparateReferenceHasItsOwnFilesAndLaunch() {
        Workload workload = sample().beside("plain/ref.cu", "")
                .with(
                        "rtol: 0, atol: 0",
                        "reference: {source: plain/ref.cu, function: ref, launch: {block: 64, grid: [n / 64, 2]}}")
                .workload();
        Workload.Reference reference = Objects.requireNonNull(workload.reference());

        assertThat(reference.kernel().files()).containsOnlyKeys("ref.cu");
        assertThat(reference.kernel().function()).isEqualTo("ref");
        assertThat(reference.variant().launch().grid()).isEqualTo(new Launch.Extent(64, 2, 1));
        assertThat(workload.kernel().files()).containsOnlyKeys("lookup.cu");
    }

    @Test
    void theObjectiveAndCacheSettingReachTheTiming() {
        Campaign energy =
                sample().plus("objective: energy\ntiming: {cache: warm}").read();

        assertThat(energy.objective()).isEqualTo(new Objective.Energy());
        assertThat(energy.instances().get(0).workload().timing()).isEqualTo(new Timing(Timing.Cache.WARM, true));
        assertThat(sample().plus("objective: {maximize: GB/s}").read().objective())
                .isEqualTo(new Objective.Metric("GB/s", true));
        assertThat(sample().workload().timing()).isEqualTo(Timing.DEFAULT);
        assertThat(sample().plus("timing: {samples: 32}").workload().timing().samples())
                .isEqualTo(32);
        assertThatThrownBy(() -> sample().plus("timing: {samples: 257}").read())
                .hasMessageContaining("timing.samples: expected a whole number from 1 to 256");
    }

    @Test
    void aSubmissionCannotNameFilesOutsideItsRoot() {
        LocalCampaign local = sample().local();
        SortedMap<String, Hash> files =
                new TreeMap<>(local.campaign().submission().files());
        files.put("../x.h", Hash.of(new byte[0]));

        assertThatThrownBy(() -> Campaign.of(new Submission("c.yaml", files, List.of()), local.blobs()))
                .hasMessageContaining("'../x.h' does not have a plain relative name");
    }

    @ParameterizedTest
    @CsvSource({
        "500,500",
        "1e3,1000",
        "1_000,1000",
        "90s,90s",
        "1.5 min,90s",
        "1h30m,90m",
        "250ms,250ms",
        "unlimited,unlimited"
    })
    void aBudgetsTextParsesBack(String typed, String shown) {
        Search search = new Search("auto", Budget.parse(typed), 1);

        assertThat(search.budget()).hasToString(shown).isEqualTo(Budget.parse(shown));
        assertThat(Json.read(Json.write(search), Search.class)).isEqualTo(search);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "-3", "1.5", "0s", "10M", "1,000", "ten", "99999999999d"})
    void aBudgetThatIsNeitherCountNorTimeIsRefused(String typed) {
        assertThatThrownBy(() -> Budget.parse(typed))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("is not a budget");
    }
}
