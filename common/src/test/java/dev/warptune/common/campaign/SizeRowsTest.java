package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sizes as rows, in the campaign file or in a spreadsheet's. */
class SizeRowsTest {
    private static final String ROWS = "\n  - {n: 1024, k: 8}\n  - {k: 16, n: 1024}\n  - {n: 4096, k: 32}";

    @TempDir
    Path folder;

    private Sample sized(String sizes) {
        return Sample.in(folder).with("sizes:\n  n: 4096", "sizes: " + sizes);
    }

    private Sample csv(String content) {
        return sized("{file: shapes.csv}").beside("shapes.csv", content);
    }

    private static String sizes(Campaign campaign) {
        return campaign.instances().stream().map(each -> each.size().toString()).collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '' | n=1024,k=8 n=1024,k=16 n=4096,k=32
            n=1024 | n=1024,k=8 n=1024,k=16
            n=64 | n=64,k=8 n=64,k=16 n=64,k=32
            k=[32,5] | n=1024,k=5 n=4096,k=32 n=4096,k=5
            n=4096,k=8 | n=4096,k=8
            """)
    void aSizeOnTheCommandLineSelectsTheRowsThatHaveItAndElseReplacesItInAll(String typed, String expected) {
        assertThat(sizes(typed.isEmpty() ? sized(ROWS).read() : sized(ROWS).read(typed)))
                .isEqualTo(expected);
    }

    @Test
    void aRowMayHoldListsAndExpressions() {
        assertThat(sizes(sized("[{n: [8, 16], k: 2 * n}, {n: 2**6, k: 1}]").read()))
                .isEqualTo("n=8,k=16 n=16,k=32 n=64,k=1");
    }

    @Test
    void otherSizesKeepTheRestOfTheRowUnlessEveryRowDerivesIt() {
        Campaign campaign = sized("[{n: 8, k: 2 * n, m: n}, {n: 16, k: 2 * n, m: 5}]")
                .with("atol: 0}", "atol: 0, also_at: [{n: 3}]}")
                .read();

        assertThat(campaign.instances())
                .flatMap(each -> each.otherSizes().required())
                .map(other -> other.size().toString())
                .containsExactly("n=3,k=6,m=8", "n=3,k=6,m=5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {n: 8, kk: 1} | c.yaml:10: sizes.kk: all rows need the same names, but the first has no 'kk'
            {n: 8} | c.yaml:10: sizes: all rows need the same names, but this one lacks 'k'
            {n: 2**10, k: 16.0} | c.yaml:10: sizes: n=1024,k=16 is listed twice; it is also at c.yaml:8
            [8, 1] | c.yaml:10: sizes: a row names its sizes
            {n: 8, k: } | c.yaml:10: sizes.k: it has no values
            """)
    void aMistakeInARowNamesItsLine(String row, String message) {
        assertThat(sized(ROWS + "\n  - " + row).refusal()).startsWith(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {file: 64} | file=64
            {file: [8, 16]} | file=8 file=16
            {file: "range(8, 17, 8)"} | file=8 file=16
            {m: 4, file: 2 * m} | m=4,file=8
            """)
    void aSizeMayBeCalledFile(String written, String expected) {
        Sample sample = sized(written);

        assertThat(sizes(new Sample(folder, sample.text().replaceAll("\\bn\\b", "file")).read()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n,k\n1024,8\n1048576,16",
                "\ufeffn,k\r\n1024,8\r\n1048576,16\r\n",
                "n,k\r1024,8\r1048576,16\r",
                "\"n\",\"k\"\n\"1,024\",\"8\"\n\"1,048,576\",\"16\"\n",
                "sep=;\nn;k;;\n1024,0;8,00;;\n1.048.576;16;;\n;;;\n;;;\n",
                "n\tk\n1\u00a0024\t8\n1'048'576\t16\n\n\n",
                " n , k \n 1024.0 , 8 \n\n \"1,048,576.00\", 16\n",
                "Shapes of 2024,,\n,,\nlayer,n,k\n\"up, gate\",1024,8\n# rare\ndown,1.048576E+06,16\nTotal,1049600,24",
                ",n,k\n0,1024,8\n1,1048576,16\n"
            })
    void aSpreadsheetsFileGivesWhatTheCleanOneDoes(String content) {
        assertThat(sizes(csv(content).read())).isEqualTo("n=1024,k=8 n=1048576,k=16");
    }

    @Test
    void excelsUnicodeTextIsRead() {
        Sample sample = csv("").beside("shapes.csv", "\ufeffn\tk\r\n64\t0,5\r\n".getBytes(StandardCharsets.UTF_16LE));

        assertThat(sizes(sample.read())).isEqualTo("n=64,k=0.5");
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of("n;k\r\n8;1\r\n\r\n4.096;1", "4: column 1 (n): '4.096' could have a thousands separator"),
                Arguments.of("n\tk\n8\t4,096", "2: column 2 (k): '4,096' could have a thousands separator"),
                Arguments.of("n,k\n8,1\n4,096,1", "3: column 3: '1' is under no heading"),
                Arguments.of("n,k\n1.05E+06,1", "2: column 1 (n): '1.05E+06' may have been rounded"),
                Arguments.of("n,k\n4,096", "2: column 2 (k): '096' starts with a zero"),
                Arguments.of("n,k\n1.049E+06,1", "2: column 1 (n): '1.049E+06' may have been rounded"),
                Arguments.of("n,k\n8,1\n#N/A,2", "3: column 1 (n): '#N/A' is not a number"),
                Arguments.of("n,k\n8,1\n16", "3: column 2 (k): the cell is empty"),
                Arguments.of("n,k,note\n8,1,\"two\nlines\"\n4k,1", "4: column 1 (n): '4k' is not a number"),
                Arguments.of("n,k,n\n8,1,2", "1: column 3: the heading 'n' is also in column 1"),
                Arguments.of("n,batch size\n8,1", "2: column 2 (batch size): 'batch size' cannot be a name"),
                Arguments.of("8,1\n16,1", "1: there are no headings"),
                Arguments.of("n,k\n", "1: the file has no row of numbers"),
                Arguments.of("n,k\n8,1\n\"16,1\n32,1", "3: not valid CSV"),
                Arguments.of(
                        IntStream.rangeClosed(1, 1001)
                                .mapToObj(n -> n + "\n")
                                .collect(Collectors.joining("", "n\n", "")),
                        "1002: the sizes have more combinations than the limit of 1000"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeInTheFileNamesItsLineAndColumn(String content, String message) {
        assertThat(csv(content).refusal()).startsWith("shapes.csv:" + message);
    }

    @Test
    void aMissingFileIsNamed() {
        assertThat(csv("").with("shapes.csv", "shape.csv").refusal())
                .startsWith("c.yaml:6: sizes.file: there is no file 'shape.csv'")
                .endsWith("did you mean 'shapes.csv'?");
    }

    @Test
    void keysBesideTheFileApplyToEachOfItsRows() {
        Sample sample = csv("k\n8\n16").with("shapes.csv}", "shapes.csv, m: [1, 2], n: m * k}");

        assertThat(sizes(sample.read())).isEqualTo("k=8,m=1,n=8 k=8,m=2,n=16 k=16,m=1,n=16 k=16,m=2,n=32");
        assertThat(sample.with("m: [1, 2]", "k: 1").refusal()).contains("also has a column of this name");
    }

    @Test
    void theFileTravelsButChangesNoResultAtASizeThatStays() {
        Campaign inline = sized("{n: 4096}").read();
        Campaign first = csv("n\n4096").read();
        Campaign edited = csv("n\n4096\n64").read();

        assertThat(first.submission().files()).containsKey("shapes.csv");
        for (Campaign campaign : List.of(first, edited)) {
            assertThat(campaign.source()).isEqualTo(inline.source());
            assertThat(campaign.question()).isEqualTo(inline.question());
            assertThat(campaign.instances().get(0).workload())
                    .isEqualTo(inline.instances().get(0).workload());
        }
        assertThat(csv("n\n4096").beside("lookup.cu", "// edited\n").read().source())
                .isNotEqualTo(inline.source());
    }
}
