package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.json.Json;
import dev.warptune.common.kafka.Wire;
import dev.warptune.common.message.Job;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.StepLaunch;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps, and the arguments that refer to others, as a campaign file gives them. */
class OperationsTest {
    private static final String SPLIT = """
    name: split
    kernel: {source: k.cu, options: "--maxrregcount=${REGS} -DN=${n}"}
    sizes: [{n: 1024, k: 4096}]
    parameters: {SPLIT: [1, 4], REGS: [64]}
    arguments:
      - {name: c, type: float32, length: 16 * n, output: true}
      - {name: work, type: float32, length: SPLIT * 16 * n, scratch: true}
      - {name: a, type: float8_e4m3, length: 16 * k, fill: normal}
      - {name: b, type: float8_e4m3, length: k * n}
      - {name: b_map, tensor_map: {of: b, shape: [k, n], box: [64, 32 * SPLIT], swizzle: 128}}
      - {name: half, view: {of: work, offset: 8 * n * (step + 1)}}
      - {name: count, type: int32, value: n >> step}
    steps:
      - {function: part, arguments: [work, a, b_map, count], launch: {block: 128, grid: [n // 128, SPLIT]}}
      - {function: fold, arguments: [half, count], launch: {block: 64, grid: 8 >> step}, repeat: 2, when: SPLIT > 1}
      - {function: reduce, arguments: [c, work], launch: {block: 128, grid: n // 8}}
    """;

    @TempDir
    Path folder;

    private Sample split() {
        return new Sample(folder, SPLIT).beside("k.cu", "");
    }

    private static List<Long> numbers(StepLaunch launch) {
        return launch.scalars().stream().map(BigDecimal::longValue).toList();
    }

    @Test
    void aVariantHasEveryLaunchOfTheStepsThatItRuns() throws Exception {
        Instance instance = split().instance();

        assertThat(instance.variant(0).steps()).map(StepLaunch::step).containsExactly(0, 2);
        List<StepLaunch> launches = instance.variant(1).steps();
        assertThat(launches)
                .map(StepLaunch::step, each -> each.launch().grid().toString())
                .containsExactly(tuple(0, "8 x 4 x 1"), tuple(1, "8"), tuple(1, "4"), tuple(2, "128"));
        // The scratch length; the map's shape, stride, box, swizzle and promotion; the view's bytes; the count.
        assertThat(numbers(launches.get(0)))
                .containsExactly(65536L, 4096L, 1024L, 1024L, 64L, 128L, 128L, 0L, 0L, 1024L);
        assertThat(numbers(launches.get(2))).containsExactly(65536L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 65536L, 512L);
    }

    @Test
    void aSizeGoesIntoTheOptionsAtOnceAndAParameterForEachVariant() {
        Instance instance = split().instance();

        assertThat(instance.workload().kernel().options()).containsExactly("--maxrregcount=${REGS}", "-DN=1024");
        assertThat(instance.options(instance.baselineVariant().config(), new Config(Map.of("n", new Value.Int(8)))))
                .contains(List.of("--maxrregcount=64", "-DN=8"));
        assertThat(split().read().unusedParameters()).isEmpty();
    }

    @Test
    void aJobWithStepsSurvivesTheWireAndAnOlderWorkerRefusesIt() throws Exception {
        Instance instance = split().instance();
        Job job = new Job(
                new Job.Id("c", 0, 0),
                Job.Purpose.SCREEN,
                instance.workload(),
                Limits.DEFAULT,
                List.of(new Job.Entry(1, instance.variant(1))),
                null,
                true,
                0);

        assertThat(Json.read(Json.write(job), Job.class)).isEqualTo(job);
        assertThat(Wire.encode("jobs", job)
                        .headers()
                        .lastHeader(Wire.VERSION_HEADER)
                        .value())
                .asString()
                .endsWith(".2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    [c, work] | [c, wrok] | c.yaml:16: steps.arguments: there is no argument 'wrok'; did you mean 'work'?
    [c, work] | [work] | c.yaml:13: steps: the output c is passed to no function
    source: k.cu | source: k.cu, function: part | c.yaml:2: kernel.function: with 'steps', each step has its own
    , launch: {block: 128, grid: n // 8} | ~~ | c.yaml:16: steps: the key 'launch' is missing
    grid: n // 8 | grid: step + 1 | c.yaml:16: steps.launch.grid: 'step + 1' uses 'step', which only a step with 'repeat' has
    when: SPLIT > 1 | when: step > 1 | c.yaml:15: steps.when: in 'step > 1': 'step' is known only in a launch
    repeat: 2, when: SPLIT > 1 | repeat: 300 | must be a whole number from 0 to 256 (c.yaml:15)
    ${REGS} | ${REG} | c.yaml:2: kernel.options: '${REG}' names no parameter or size; did you mean 'REGS'?
    -DN=${n} | -Iv${n} | c.yaml:2: kernel.options: the path 'v${n}' cannot depend on a parameter or size
    box: [64, | box: [257, | box: '257' is 257, but must be a whole number from 1 to 256 (c.yaml:10)
    32 * SPLIT] | 24] | '24' makes the box's innermost dimension 24 bytes, but the driver needs a multiple of 16 (c.yaml:10)
    32 * SPLIT] | 256] | 256 bytes, but the driver allows no more than the swizzle's 128 (c.yaml:10)
    swizzle: 128 | swizzle: 16 | is 16, but must be one of [0, 32, 64, 128], in bytes (c.yaml:10)
    box: [64, | box: [1, 64, | c.yaml:10: arguments.b_map.tensor_map.box: the box has 3 dimensions, but the shape has 2
    shape: [k, n] | shape: [k, n - 8] | 'n - 8' makes a stride of 1016 bytes, but the driver needs a multiple of 16 (c.yaml:10)
    shape: [k, n] | shape: [k + 1, n] | the shape [4097, 1024], which reaches beyond the 4194304 elements of b (c.yaml:10)
    swizzle: 128 | strides: [n, 2] | c.yaml:10: arguments.b_map.tensor_map.strides: give a stride for each dimension
    swizzle: 128 | outside: nan | c.yaml:10: arguments.b_map.tensor_map.outside: the driver has no NaN for float8_e4m3
    of: b, | of: count, | c.yaml:10: arguments.b_map.tensor_map.of: count is not an array or a view
    of: work | of: half | c.yaml:11: arguments.half.view.of: half is not an array
    name: half, | name: half, length: 4, | c.yaml:11: arguments.half.length: 'view' takes this from the argument
    view: {of: work, offset: 8 * n * (step + 1)} | texture: {of: work, shape: [4, 4]} | c.yaml:11: arguments.half.texture.shape: a texture with a shape reads a copy, so work must be an input
    view: {of: work, offset: 8 * n * (step + 1)} | texture: {of: a} | c.yaml:11: arguments.half.texture.of: a texel has 1, 2 or 4 integers
    float8_e4m3, length: 16 * k | int8, length: 16 * k | c.yaml:8: arguments.a.fill: only floating-point numbers can be normal
    fill: normal | fill: normal, max: 2 | c.yaml:8: arguments.a.max: this applies only to 'fill: random'
    fill: normal | fill: normal, std: 0 | c.yaml:8: arguments.a.std: '0' is 0.0, but a standard deviation is above 0
    length: k * n} | length: k * n, max: 500} | is 500, but float8_e4m3 holds numbers of magnitude up to 448
    source: k.cu | source: k.cu, call: host | c.yaml:14: steps.launch: a host function launches its own kernels
    source: k.cu | source: k.cl | c.yaml:10: arguments.b_map.tensor_map: only CUDA has tensor maps
    """)
    void aMistakeIsNamedWithItsFileAndLine(String right, String wrong, String message) {
        assertThat(split().beside("k.cl", "").with(right, wrong).refusal()).contains(message);
    }

    @Test
    void aBoxOrViewThatOnlySomeVariantsHaveWrongFailsOnlyThose() {
        Instance wide = split().with("[1, 4]", "[1, 8]").instance();
        assertThat(wide.firstUnlaunchable(wide.space().all(), 10).orElseThrow())
                .startsWith("SPLIT=8,REGS=64: arguments.b_map.tensor_map.box")
                .endsWith("c.yaml:10)");

        Instance far = split().with("8 * n * (step + 1)", "40 * n * (step + 1)").instance();
        assertThat(far.firstUnlaunchable(far.space().all(), 10).orElseThrow())
                .contains("is 81920, but must be a whole number from 0 to 65536");
    }

    @Test
    void aVariantWhoseStepsLeaveAnOutputAloneIsNoBaseline() {
        Sample sample = split().with("grid: n // 8}", "grid: n // 8}, when: SPLIT > 1");

        assertThat(sample.instance().baselineVariant().config()).hasToString("SPLIT=4,REGS=64");
        assertThat(sample.plus("baseline: {SPLIT: 1}").refusal())
                .contains("none of those that run takes the output c (c.yaml:13)");
    }

    @Test
    void noConfigFitsASizeAtWhichItsTensorMapCannotBeMade() {
        Instance instance = split().instance();
        Config config = instance.baselineVariant().config();

        assertThat(Stream.of(1008, 1016)
                        .map(n -> new Config(Map.of("n", new Value.Int(n), "k", new Value.Int(5))))
                        .map(size -> instance.otherSizes()
                                .fitting(size)
                                .orElseThrow()
                                .test(config)))
                .containsExactly(true, false);
        assertThat(instance.otherSizes().conditions(config)).containsExactly("(n) % 16 == 0");
    }

    @Test
    void rowsOfASpreadsheetThatHaveOneShapeAreTunedOnce() {
        Sample sample = split().with("[{n: 1024, k: 4096}]", "{file: shapes.csv}")
                .beside("shapes.csv", "layer,n,k\nq,1024,64\nk,1024.0,64\nup,2048,64\n");

        assertThat(sample.read().instances())
                .map(instance -> instance.size().toString())
                .containsExactly("n=1024,k=64", "n=2048,k=64");
    }

    @Test
    void onlyASourceThatTestsForTheFeaturesOfOneArchitectureIsCompiledForIt() {
        Sample tested = split().beside("k.cu", "#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n#endif\n");

        assertThat(tested.workload().kernel().archSpecific()).isTrue();
        assertThat(tested.with("-DN=${n}", "-arch=sm_90a").workload().kernel().archSpecific())
                .isFalse();
        assertThat(split().beside("k.cu", "// __CUDA_ARCH_FEAT_SM90_ALL")
                        .workload()
                        .kernel()
                        .archSpecific())
                .isFalse();
    }

    private static byte[] npy(ElementType type, int length) {
        byte[] header = Npy.header(type, length);
        return Arrays.copyOf(header, header.length + length * type.bytes());
    }

    @Test
    void aFileMayDependOnSizesAndParametersAndAllItsNamesTravel() throws Exception {
        Sample sample = split().with("length: 16 * k, fill: normal", "file: \"a-${k}-${SPLIT}.npy\"")
                .beside("a-4096-1.npy", npy(ElementType.UINT8, 5));
        assertThat(sample.refusal()).startsWith("c.yaml:8: arguments.a.file: there is no file 'a-4096-4.npy'");

        Instance instance =
                sample.beside("a-4096-4.npy", npy(ElementType.INT8, 7)).instance();
        assertThat(instance.workload().arguments().get(2).arrays())
                .map(Argument.Array::length)
                .containsExactly(5L, 7L);
        assertThat(List.of(instance.variant(0), instance.variant(1)))
                .map(variant -> variant.scalars().get(1).intValue())
                .containsExactly(0, 1);
    }

    @Test
    void bfloat16IsReadFromInt16AndAFileOfFloatsIsToldHowToSaveIt() {
        Sample sample = split().with("float8_e4m3, length: 16 * k, fill: normal", "bfloat16, file: a.npy");

        assertThat(sample.beside("a.npy", npy(ElementType.INT16, 6))
                        .workload()
                        .arguments()
                        .get(2)
                        .arrays()
                        .get(0)
                        .length())
                .isEqualTo(6);
        assertThat(sample.beside("a.npy", npy(ElementType.FLOAT32, 6)).refusal())
                .contains("holds float32", "tensor.view(torch.int16)");
    }
}
