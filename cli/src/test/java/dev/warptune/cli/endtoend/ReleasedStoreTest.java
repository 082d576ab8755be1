package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.cli.command.Typed;
import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * store-format-1.zip is a data folder as the first release left it, and must never be made again. It holds a finished
 * campaign, a failed one, an import with machine code, and one that was killed with its results still in RocksDB's log.
 * Each file in answers/ is named for a command, and holds what that release printed for it.
 */
class ReleasedStoreTest {
    @RegisterExtension
    final User user = new User();

    @BeforeEach
    void unpack() throws IOException {
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("store-format-1.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = user.file(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
    }

    private Typed type(Object... words) throws Exception {
        return Typed.run(Stream.concat(Arrays.stream(words), Stream.of("--data", user.file("data")))
                .toArray());
    }

    private JsonNode released(String command) throws IOException {
        return Json.mapper().readTree(user.file("answers/" + command + ".json").toFile());
    }

    /** Later releases may add keys. */
    private static void assertHolds(JsonNode now, JsonNode then, String place) {
        if (then.isObject()) {
            then.properties()
                    .forEach(key -> assertHolds(now.path(key.getKey()), key.getValue(), place + "." + key.getKey()));
        } else if (then.isArray()) {
            assertThat(now).as(place).hasSameSizeAs(then);
            for (int i = 0; i < then.size(); i++) {
                assertHolds(now.get(i), then.get(i), place + "[" + i + "]");
            }
        } else {
            assertThat(now).as(place).isEqualTo(then);
        }
    }

    private Map<Path, Hash> contents() throws IOException {
        Map<Path, Hash> contents = new TreeMap<>();
        try (Stream<Path> files = Files.walk(user.file("data"))) {
            for (Path file : files.toList()) {
                contents.put(file, Hash.of(Files.isDirectory(file) ? new byte[0] : Files.readAllBytes(file)));
            }
        }
        return contents;
    }

    @Test
    void itAnswersAsItDidAndReadingChangesNothing() throws Exception {
        Map<Path, Hash> before = contents();
        String[] answers = user.file("answers").toFile().list();
        assertThat(answers).hasSize(8);
        for (String answer : answers) {
            String command = answer.replace(".json", "");
            assertHolds(type((Object[]) command.split(" ", -1)).json(), released(command), command);
        }
        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void itsKilledCampaignGoesOnWithWhatItHad() throws Exception {
        JsonNode resumed = user.ask("tune", "interrupted.yaml", "--device", "replay:A100.json");

        assertThat(resumed.get("id")).isEqualTo(released("status").at("/3/id"));
        assertThat(resumed.at("/targets/0/reused").asInt())
                .isEqualTo(released("results interrupted").size());
        Samples.assertAsRecorded(type("results", "interrupted").json(), 60, 50);
        assertHolds(type("export", "vector-add").json(), released("export vector-add"), "export");
    }

    @Test
    void hadANewerReleaseWrittenItEveryReaderAndWriterWouldRefuseItUntouched() throws Exception {
        Path backup = user.file("backup");
        type("backup", backup);
        user.write("data/store/FORMAT", "2\n");
        user.write("data/run/its-own", "");
        // Another format need not be RocksDB at all.
        Files.delete(user.file("data/store/CURRENT"));
        Map<Path, Hash> before = contents();

        for (Object[] command : new Object[][] {
            {"status"},
            {"best", "finished"},
            {"results", "finished"},
            {"export", "finished"},
            {"backup", user.file("another")},
            {"restore", backup},
            {"import", user.file("answers/export vector-add.json")},
            {"tune", user.file("finished.yaml")},
            {"serve", "--port", "0"}
        }) {
            assertThatThrownBy(() -> type(command), "%s", command[0]).hasMessageContainingAll("format 2", "Upgrade");
        }
        assertThat(contents()).isEqualTo(before);
    }
}
