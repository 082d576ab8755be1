package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.warptune.common.json.Json;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** Holds docs/campaign.schema.json to the reader. */
class SchemaTest {
    private static final Path ROOT = Path.of(System.getProperty("warptune.root"));

    private final JsonNode written =
            Json.mapper().readTree(ROOT.resolve("docs/campaign.schema.json").toFile());
    private final JsonSchema schema =
            JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(written);

    @TempDir
    Path folder;

    SchemaTest() throws IOException {}

    /** As an editor reads it: plain YAML, with none of the reader's allowances. */
    private Set<ValidationMessage> complaints(String yaml) {
        return schema.validate(Json.mapper().valueToTree(new Yaml().load(yaml)));
    }

    @Test
    void itAcceptsEveryShippedCampaign() throws IOException {
        List<Path> shipped;
        try (Stream<Path> files = Files.walk(ROOT.resolve("configs"))) {
            shipped = files.filter(file -> file.toString().endsWith(".yaml")).toList();
        }

        assertThat(shipped).hasSizeGreaterThan(10);
        for (Path file : shipped) {
            assertThat(complaints(Files.readString(file))).as("%s", file).isEmpty();
        }
        assertThat(complaints(Sample.in(folder).text())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name: lookup | name: look up
            parameters: | params:
            source: lookup.cu | source: lookup.c
            function: lookup<VEC> | compiler: gcc
            VEC: [1, 2, 4] | VEC: []
            UNROLL: [ | 2X: [
            block: BLOCK | block: [1, 1, 1, BLOCK]
            type: uint32, length: n} | type: float, length: n}
            type: uint32, length: n} | type: uint32}
            output: true | output: maybe
            max: 63 | output: true
            rtol: 0 | rtol: -1
            run: 10s | run: soon
            search: {strategy: auto} | search: {budget: 0}
            search: {strategy: auto} | objective: speed
            search: {strategy: auto} | timing: {cache: hot}
            """)
    void itRejectsTypicalMistakesAsTheReaderDoes(String right, String wrong) {
        Sample sample = Sample.in(folder).beside("lookup.c", "").with(right, wrong);

        assertThatThrownBy(sample::local).isInstanceOf(Problem.class);
        assertThat(complaints(sample.text())).isNotEmpty();
    }

    /** The reader lists the keys that it knows when it meets one like none of them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '' | name: lookup | qqqqqqqq: 1
            /properties/kernel | source: lookup.cu | qqqqqqqq: 1
            /definitions/launch | shared_bytes: 0 | qqqqqqqq: 1
            /definitions/argument | fill: zeros | qqqqqqqq: 1
            /definitions/constant | max: 63 | qqqqqqqq: 1
            /properties/verify | rtol: 0 | qqqqqqqq: 1
            /properties/verify/properties/reference | rtol: 0 | reference: {qqqqqqqq: 1}
            /properties/search | strategy: auto | qqqqqqqq: 1
            /properties/limits | run: 10s | qqqqqqqq: 1
            /properties/timing | search: {strategy: auto} | timing: {qqqqqqqq: 1}
            /properties/objective/anyOf/1 | search: {strategy: auto} | objective: {qqqqqqqq: 1}
            """)
    void itHasExactlyTheKeysThatTheReaderKnows(String pointer, String old, String unknown) {
        String message = String.valueOf(
                catchThrowable(Sample.in(folder).with(old, unknown)::local).getMessage());

        assertThat(written.at(pointer).path("properties").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder(
                        message.replaceFirst(".*; known: ", "").split(", ", -1));
    }

    @Test
    void itHasEveryElementType() {
        assertThat(written.at("/definitions/type/anyOf/0/enum").valueStream().map(JsonNode::asText))
                .containsAll(Stream.of(ElementType.values())
                        .map(ElementType::toString)
                        .toList());
    }
}
