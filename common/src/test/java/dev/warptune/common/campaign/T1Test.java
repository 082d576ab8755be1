package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warptune.common.content.Hash;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Launch;
import dev.warptune.common.workload.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class T1Test {
    private static final String RANDOM = "\"FillType\": \"Random\", \"FillValue\": 20.0";

    @TempDir
    Path folder;

    private Sample smooth;

    static Sample smooth(Path folder) throws IOException {
        try (InputStream file = Objects.requireNonNull(T1Test.class.getResourceAsStream("smooth.json"))) {
            return new Sample(folder, new String(file.readAllBytes(), StandardCharsets.UTF_8))
                    .beside("smooth.cu", "// a kernel\nint a = bx + tile + taps + block_size_y + WIDTH;\n");
        }
    }

    @BeforeEach
    void read() throws IOException {
        smooth = smooth(folder);
    }

    /** Fields are given with single quotes. */
    private Sample adding(String before, String fields) {
        return smooth.with('"' + before + '"', fields.replace('\'', '"') + ", \"" + before + '"');
    }

    private static Argument.Array array(Workload workload, int place) {
        return (Argument.Array) workload.arguments().get(place);
    }

    private static float[] floats(LocalCampaign read, Hash npy) throws IOException {
        try (InputStream file = read.blobs().open(npy)) {
            byte[] data = Npy.open(file).data().readAllBytes();
            float[] floats = new float[data.length / 4];
            ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(floats);
            return floats;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "convolution_milo,10240,4362",
        "dedispersion_milo,22272,11130",
        "gemm_milo,663552,116928",
        "hotspot_milo,4440000,82984",
        "ClTuneGemm,26244,5788",
        "CoulombSum3d,672,210",
        "nbody-CAFF,3136,1568",
        "TRIAD-CAFF,7680,4320",
        "FFT-CAFF,806215680000,806215680000"
    })
    void publicFilesHaveTheirPublishedCountsWithoutTheirSources(String name, long combinations, long valid) {
        Path file = Path.of(System.getProperty("warptune.root"), "../shared/data/t1", name + ".json");
        assumeTrue(Files.exists(file), "the shared T1 files are absent");
        LocalCampaign read = LocalCampaign.read(file, List.of());
        Campaign sent = Campaign.of(read.campaign().submission(), read.blobs());

        assertThat(sent.instances().get(0).space().combinations()).isEqualTo(combinations);
        assertThat(sent.instances().get(0).space().countIfCheap()).hasValue(valid);
        assertThat(sent.remarks().obstacles()).anyMatch(obstacle -> obstacle.endsWith("is absent"));
    }

    @Test
    void aWholeFileBecomesACampaignWithNoRemarks() {
        Campaign campaign = smooth.read();
        Instance instance = campaign.instances().get(0);
        Workload workload = instance.workload();

        assertThat(campaign.name()).isEqualTo("smooth");
        assertThat(campaign.remarks()).isEqualTo(Remarks.NONE);
        assertThat(instance.space().count()).isEqualTo((4 + 4 + 2) * 2);
        assertThat(instance.baselineVariant().config()).hasToString("bx=64,tile=2,taps=5");
        assertThat(instance.baselineVariant().scalars()).containsExactly(BigDecimal.valueOf(1000));
        assertThat(workload.kernel().options()).containsExactly("-use_fast_math", "-DEDGE=1");
        assertThat(array(workload, 0).fill()).isEqualTo(new Fill.Zeros());
        assertThat(array(workload, 0).output()).isNotNull();
        assertThat(array(workload, 1).output()).isNull();
        assertThat(array(workload, 1).type()).isEqualTo(ElementType.FLOAT32);
        assertThat(array(workload, 1).length()).isEqualTo((3 + 5) * 2);
        assertThat(((Fill.Random) array(workload, 1).fill()).max()).isEqualByComparingTo("20");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'GlobalSizeType': 'CUDA' | 500 | 7 | 0
            'GlobalSizeType': 'OpenCL', 'SharedMemory': '4 * bx' | 8 | 4 | 256
            'ProblemSize': [1025, 9], 'GridDivX': ['bx', 'tile'] | 9 | 5 | 0
            'ProblemSize': 1024, 'GridDivX': ['bx'], 'GridDivY': [] | 16 | 1 | 0
            'ProblemSize': [1, 1], 'SharedMemory': 512 | 500 | 7 | 512
            """)
    void theGridCountsBlocksWhicheverWayTheFileGivesIt(String fields, long x, long y, long shared) {
        assertThat(adding("LocalSize", fields).instance().baselineVariant().launch())
                .isEqualTo(new Launch(new Launch.Extent(x, y, 1), new Launch.Extent(64, 2, 1), shared));
    }

    @Test
    void theMacrosOfKernelTunerAndOfBatAreDefinedWhereTheSourceNamesThem() {
        Sample both = adding("LocalSize", "'ProblemSize': [8, 3]")
                .with("\"General\"", "\"BenchmarkConfig\": {\"WIDTH\": 9, \"MOST\": 64, \"runs\": 3}, \"General\"")
                .with("<= 256", "<= MOST")
                .with("\"Default\": 2", "\"Default\": 1")
                .with("\"Size\": 4", "\"Size\": \"ProblemSize[0] * ProblemSize[1]\"");

        assertThat(both.workload().kernel().options()).endsWith("-DWIDTH=9", "-Dkernel_tuner=1", "-Dblock_size_y=(2)");
        assertThat(both.instance().space().count()).isEqualTo(3 * 2);
        assertThat(array(both.workload(), 0).length()).isEqualTo(24);
        assertThat(both.read().remarks().caveats()).singleElement().asString().endsWith("here: 'BenchmarkConfig.runs'");
    }

    @Test
    void constantMemoryIsBothAnArgumentAndASymbolWithTheSameContents() {
        Workload workload =
                smooth.with(RANDOM, RANDOM + ", \"MemType\": \"Constant\"").workload();

        assertThat(workload.arguments()).hasSize(3);
        assertThat(workload.constants()).containsExactly(array(workload, 1));
    }

    @Test
    void symbolsAndLocalMemoryAreNotPassed() {
        Instance instance = smooth.with("\"Scalar\"", "\"Symbol\"")
                .with(
                        "\"Vector\", \"AccessType\": \"ReadOnly\", \"Size\": \"3 + max(taps)\"",
                        "\"Local\", \"Size\": \"bx\"")
                .instance();

        assertThat(instance.workload().arguments()).extracting(Argument::name).containsExactly("out");
        assertThat(instance.workload().constants()).extracting(Argument::name).containsExactly("count");
        assertThat(instance.baselineVariant().launch().sharedBytes()).isEqualTo(64 * 8);
    }

    @Test
    void generatedAndRawArraysTravelAsFilesAndAReferenceSetsTheTolerance() throws IOException {
        byte[] raw = ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putFloat(8, 2.5f)
                .array();
        Sample sample = adding(
                        "Arguments",
                        "'ReferenceArguments': [{'Name': 'r', 'TargetName': 'out', 'FillType': 'BinaryRaw',"
                                + " 'DataSource': 'right.bin', 'ValidationThreshold': 0.01}]")
                .with(RANDOM, "\"FillType\": \"Generator\", \"DataSource\": \"i / 2 if i % 4 else -1\"");

        assertThat(sample.read().remarks().caveats())
                .singleElement()
                .asString()
                .endsWith("the file 'right.bin' is absent, so out is compared with the baseline's");
        Workload workload = sample.beside("right.bin", raw).workload();
        Argument.Output output = Objects.requireNonNull(array(workload, 0).output());
        assertThat(floats(sample.local(), ((Fill.File) array(workload, 1).fill()).npy()))
                .hasSize(16)
                .startsWith(-1, 0.5f, 1, 1.5f, -1);
        assertThat(floats(sample.local(), Objects.requireNonNull(output.expected())))
                .containsExactly(0, 0, 2.5f, 0);
        assertThat(List.of(output.rtol(), output.atol())).containsExactly(0.0, 0.01);
        assertThat(workload.reference()).isNull();
        assertThatThrownBy(sample.beside("right.bin", new byte[15])::read)
                .hasMessageEndingWith("has 15 bytes, but out has 16");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'Search': {'Name': 'Deterministic'} | exhaustive | unlimited
            'Search': {'Name': 'genetic_algorithm'} | genetic | unlimited
            'Search': {'Name': 'random_sample', 'Attributes': [{'Name': 'max_fevals', 'Value': 7}]} | random | 7
            'Budget': {'Type': 'ConfigurationCount', 'BudgetValue': 10.0} | auto | 10
            'Budget': [{'Type': 'TuningDuration', 'BudgetValue': 90}] | auto | 90s
            'Budget': [{'Type': 'ConfigurationCount', 'BudgetValue': 9}, {'Type': 'ConfigurationFraction', 'BudgetValue': 0.22}] | auto | 5
            """)
    void searchAndBudgetAreHonoured(String fields, String strategy, String budget) {
        assertThat(adding("General", fields).read().search()).isEqualTo(new Search(strategy, Budget.parse(budget), 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            General | 'Search': {'Name': 'MCMC'} | :2: Search.Name: there is no strategy 'MCMC' here
            General | 'Budget': [{'Type': 'ConfigurationCount', 'BudgetValue': 9}, {'Type': 'TuningDuration', 'BudgetValue': 1}] | not both
            BenchmarkName | 'OutputFile': 'x', 'Minimize': false | no effect here: 'General.OutputFile', 'General.Minimize'
            Language | 'Device': {'DeviceId': 1}, 'Profiling': true, 'Stream': null | here: 'KernelSpecification.Device', 'KernelSpecification.Profiling'
            Language | 'SharedMemmory': 8 | :12: KernelSpecification.SharedMemmory: this field is passed over; did you mean 'SharedMemory'?
            Language | 'ProblemSize': 8, 'GridDivX': ['bx'] | GlobalSize: it is passed over
            """)
    void whatIsNotHonouredIsNamed(String before, String fields, String caveat) {
        assertThat(adding(before, fields).read().remarks().caveats())
                .singleElement()
                .asString()
                .contains(caveat);
    }

    @Test
    void defaultsThatAreNoVariantAreKeptAsFarAsTheyCanBe() {
        Campaign campaign = smooth.with("\"Default\": 64", "\"Default\": [128]")
                .with("\"Default\": 2", "\"Default\": 4")
                .with("\"Default\": 5", "\"Default\": 7")
                .read();

        assertThat(campaign.instances().get(0).baselineVariant().config()).hasToString("bx=128,tile=1,taps=3");
        assertThat(campaign.remarks().caveats())
                .hasSize(2)
                .anyMatch(caveat -> caveat.contains(":6: TuningParameters.tile.Default"));
    }

    @ParameterizedTest
    @CsvSource({"float4,4,16,16", "int3,3,12,4", "uint162,2,4,4", "double2,2,16,16"})
    void aScalarOfVectorTypeIsPassedAsCudaLaysItOut(String type, int lanes, int bytes, int alignment) {
        Campaign campaign = smooth.with("\"int32\"", '"' + type + '"').read();
        campaign.requireKernel();

        assertThat(campaign.instances().get(0).workload().structs())
                .singleElement()
                .satisfies(vector -> {
                    assertThat(vector.offsets()).hasSize(lanes);
                    assertThat(vector.bytes()).isEqualTo(bytes);
                    assertThat(vector.alignment()).isEqualTo(alignment);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "CUDA" | "Vulkan" | :12: KernelSpecification.Language: only CUDA and OpenCL can be run, not 'Vulkan'
            smooth.cu | gone.cu | :14: KernelSpecification.KernelFile: the kernel's source 'gone.cu' is absent
            "Random" | "BinaryHDF" | :22: Arguments.in.FillType: 'BinaryHDF' is not supported
            "int32" | "float8" | :23: Arguments.count.Type: a scalar must be one number
            """)
    void aKernelThatCannotRunIsStillCounted(String old, String replacement, String obstacle) {
        Campaign campaign = smooth.with(old, replacement).read();

        assertThat(campaign.instances().get(0).space().count()).isEqualTo(20);
        assertThatThrownBy(campaign::requireKernel).isInstanceOf(Problem.class).hasMessageContaining(obstacle);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bx * tile | bx * tiles | :9: ConfigurationSpace.Conditions.Expression: in 'bx * tiles <= 256': unknown name 'tiles'
            [1, 2, 4] | __import__('os') | :6: TuningParameters.tile.Values: in
            "Name": "taps" | "Name": "tile" | :7: TuningParameters.tile.Name: the name 'tile' is used twice
            1000 // tile | 1000 // tyle | :17: KernelSpecification.GlobalSize.X: in '1000 // tyle'
            max(taps) | 1 * -3 | :21: Arguments.in.Size: '3 + 1 * -3' is 0
            3 + max(taps) | taps | write max(NAME)
            "FillValue": 1000 | "FillValue": 0.5 | Arguments.count.FillValue: '0.5' is 0.5, but int32 holds
            "float2" | "quad" | :21: Arguments.in.Type: unknown type 'quad'
            "Random", | "Generator", "DataSource": "sum(range(10**5))", | more than the limit of 200 steps
            """)
    void aMistakeNamesItsLineAndField(String old, String replacement, String message) {
        assertThatThrownBy(smooth.with(old, replacement)::read)
                .isInstanceOf(Problem.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ../My kernel (v2) | My-kernel-v2
            Glättung 3×3 | Glättung-3-3
            ??? | t1
            '' | c.yaml
            """)
    void anyBenchmarkNameGivesAValidName(String written, String name) {
        assertThat(smooth.with("Name\": \"smooth\"}", "Name\": \"" + written + "\"}")
                        .read()
                        .name())
                .isEqualTo(name);
    }

    @Test
    void aSourceOneFolderUpIsFoundWhateverItsEnding() throws IOException {
        Sample below =
                smooth(folder.resolve("problems")).with("smooth.cu", "smooth.h").beside("../smooth.h", "\n");

        assertThat(below.workload().kernel().source()).isEqualTo("smooth.h");
    }
}
