package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.npy.Npy;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Needs(Prerequisite.CC)
@Tag("slow")
class RunTest {
    /** More than one transfer from the device holds. */
    private static final int LENGTH = 1_100_001;

    @RegisterExtension
    final User user = new User();

    @Test
    void everyArrayIsSavedAsOneRunOfTheBaselineLeftIt() throws Exception {
        writeCampaign("for (int i = 0; i < n; i++) y[i] += STEP * i; x[1] = -1;");

        JsonNode saved = user.ask("run", "k.yaml", "-o", "arrays");

        assertThat(saved.at("/config/STEP").asInt()).isEqualTo(3);
        assertThat(User.list(saved.get("files"))).map(JsonNode::asText).containsExactly("arrays/x.npy", "arrays/y.npy");
        assertThat(read("arrays/y.npy"))
                .isEqualTo(IntStream.range(0, LENGTH).map(i -> 4 * i).toArray());
        assertThat(read("arrays/x.npy")).containsExactly(0, -1, 2);
    }

    @ParameterizedTest
    @CsvSource({
        "x[3] = 0;, 1, wrote past the end of x",
        "__builtin_trap();, 1, the baseline STEP=3 failed",
        "undeclared = 1;, 2, undeclared"
    })
    void aBaselineThatFailsLeavesNoFile(String body, int status, String message) throws Exception {
        writeCampaign(body);

        assertThat(user.start("run", "k.yaml", "-o", "arrays").exits(status).err())
                .contains(message);
        assertThat(user.file("arrays")).doesNotExist();
    }

    private void writeCampaign(String body) throws IOException {
        user.write("k.c", "void k(int *y, int *x, int n) { " + body + " }");
        user.write("k.yaml", """
                name: k
                kernel: {source: k.c, function: k}
                sizes: {n: %d}
                parameters: {STEP: [2, 3]}
                baseline: {STEP: 3}
                arguments:
                  - {name: y, type: int32, length: n, fill: index, output: true}
                  - {name: x, type: int32, length: 3, fill: index}
                  - {name: count, type: int32, value: n}
                """.formatted(LENGTH));
    }

    private int[] read(String name) throws IOException {
        try (InputStream file = Files.newInputStream(user.file(name))) {
            byte[] bytes = Npy.open(file).data().readAllBytes();
            int[] elements = new int[bytes.length / Integer.BYTES];
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(elements);
            return elements;
        }
    }
}
