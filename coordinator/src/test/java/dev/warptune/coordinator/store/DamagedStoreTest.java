package dev.warptune.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.campaign.Submission;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Request;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real RocksDB files, removed, cut and overwritten. */
class DamagedStoreTest {
    private static final byte[] INPUT = random(400_000);
    private static final Hash INPUT_HASH = Hash.of(INPUT);

    @TempDir
    Path folder;

    @Test
    void aReaderSeesLargeValuesInAStoreOfOneTable() throws IOException {
        fill("a", 10);
        assertThat(files("*.sst")).hasSize(1);
        try (Store reader = Store.read(data()).orElseThrow()) {
            assertThat(reader.blobs().open(INPUT_HASH).readAllBytes()).isEqualTo(INPUT);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CURRENT    | remove | CURRENT is missing                          | 100 | true
            CURRENT    | empty  | CURRENT is cut short or garbled             | 100 | true
            CURRENT    | garble | CURRENT is cut short or garbled             | 100 | true
            FORMAT     | remove | FORMAT is missing                           | 100 | true
            FORMAT     | empty  | FORMAT is cut short or garbled              | 100 | true
            FORMAT     | garble | FORMAT is cut short or garbled              | 100 | true
            MANIFEST-* | remove | list of tables MANIFEST-\\d+ is missing      | 100 | true
            MANIFEST-* | empty  | MANIFEST-\\d+ is cut short or garbled        | 100 | true
            MANIFEST-* | cut    | MANIFEST.* cut short                        | 100 | true
            MANIFEST-* | garble | MANIFEST.* cut short                        | 100 | true
            *.blob     | remove | large values \\d+.blob is missing            | 100 | false
            *.blob     | cut    | large values \\d+.blob is cut short          | 100 | false
            *.sst      | remove | table \\d+.sst is missing                    | 0   | true
            *.sst      | cut    | table \\d+.sst is cut short                  | 0   | true
            """)
    void damageIsNamedAndLeftUntouchedAndARepairSavesTheRest(
            String glob, String harm, String words, int resultsSaved, boolean inputSaved) throws IOException {
        fill("a", 100);
        harm(files(glob).get(0), harm);
        Map<String, Hash> damaged = contents(data().store());

        assertRefused(words);
        Repair.Report report = Repair.run(data());

        assertThat(contents(Path.of(Objects.requireNonNull(report.keptIn())))).isEqualTo(damaged);
        assertThat(report.lost().isEmpty()).as("%s", report).isEqualTo(resultsSaved == 100 && inputSaved);
        assertThat(Store.examine(data())).isEmpty();
        try (Store store = Store.open(data())) {
            assertThat(indices(store, "a")).hasSize(resultsSaved);
            assertThat(store.times(new TargetId("a", 0), 0).size()).isEqualTo(resultsSaved);
            assertThat(store.campaigns()).isEqualTo(resultsSaved == 0 ? List.of() : List.of(campaign("a", 100)));
            assertThat(store.blobs().has(INPUT_HASH)).isEqualTo(inputSaved);
        }
    }

    /** The first release kept no note of its last write, so its stores must be judged without one. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noCutOfTheManifestLosesAnythingInSilence(boolean noted) throws IOException {
        fill("a", 5);
        fill("b", 5);
        if (!noted) {
            Files.delete(data().store().resolve(LastWrite.NAME));
        }
        Path manifest = files("MANIFEST-*").get(0);
        byte[] whole = Files.readAllBytes(manifest);
        for (int length = 0; length < whole.length; length += 7) {
            Files.write(manifest, Arrays.copyOf(whole, length));
            if (Store.examine(data()).isEmpty()) {
                try (Store store = Store.read(data()).orElseThrow()) {
                    assertThat(store.campaigns()).as("cut to %d", length).hasSize(2);
                }
            }
        }
    }

    @Test
    void anyFourBytesOverwrittenInTheLogAreNoticedAndCostAtMostTwoWrites() throws IOException {
        killedAfter(300);
        Files.delete(data().store().resolve(LastWrite.NAME));
        Path log = files("*.log").get(0);
        byte[] whole = Files.readAllBytes(log);
        assertThat(whole.length).as("several blocks").isGreaterThan(2 << 15);
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            byte[] garbled = whole.clone();
            // Every other one is in the last block, where RocksDB takes a wrong length for a torn write.
            int at = whole.length - 1200 - random.nextInt(round % 2 == 0 ? 2000 : whole.length - 1200);
            Arrays.fill(garbled, at, at + 4, (byte) 0x7e);
            Files.write(log, garbled);
            assertThat(Store.examine(data())).as("at %d", at).isPresent();
        }
        assertRefused("\\d+.log is garbled before its end");

        assertThat(Repair.run(data()).lost()).anyMatch(loss -> loss.startsWith("part of the log"));
        try (Store store = Store.open(data())) {
            assertThat(indices(store, "a")).hasSizeBetween(298, 299);
        }
    }

    @Test
    void zerosInTheMiddleOfTheLogAreNoticed() throws IOException {
        killedAfter(300);
        byte[] log = Files.readAllBytes(files("*.log").get(0));
        Arrays.fill(log, 0, 1 << 15, (byte) 0);
        Files.write(files("*.log").get(0), log);
        assertRefused("garbled before its end");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut", "empty", "remove"})
    void aLogThatHasLostWritesWhichWereDoneIsDamage(String harm) throws IOException {
        killedAfter(20);
        harm(files("*.log").get(0), harm);
        assertRefused("log of recent writes .* (is missing|has lost its end)");
        assertThat(Repair.run(data()).lost()).anyMatch(loss -> loss.contains("written last"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTornLastWriteIsNormal(boolean paddedWithZeros) throws IOException {
        killedAfter(20);
        Path log = files("*.log").get(0);
        byte[] whole = Files.readAllBytes(log);
        // The start of a further write, as a kill or a power cut leaves it.
        byte[] torn = Arrays.copyOf(whole, whole.length + (paddedWithZeros ? 4096 : 40));
        System.arraycopy(whole, 0, torn, whole.length, 40);
        Files.write(log, torn);

        assertThat(Store.examine(data())).isEmpty();
        try (Store store = Store.open(data())) {
            assertThat(indices(store, "a")).hasSize(20);
        }
    }

    /** In the order in which they are made. */
    @ParameterizedTest
    @ValueSource(strings = {"FORMAT.new", "FORMAT", "FORMAT LOG LOCK", "FORMAT LOG LOCK MANIFEST-000001 000001.dbtmp"})
    void aFirstStartThatWasKilledIsAnEmptyStore(String left) throws IOException {
        Files.createDirectories(data().store());
        for (String name : left.split(" ", -1)) {
            Files.writeString(data().store().resolve(name), name.equals("FORMAT") ? "1\n" : "");
        }
        assertThat(Store.read(data())).isEmpty();
        fill("a", 1);
        assertThat(Store.examine(data())).isEmpty();
    }

    @Test
    void badBlocksCostOnlyTheirOwnResultsWhichABackupThenBringsBack() throws IOException {
        fill("a", 5000);
        Path backup = backup();
        Path table = files("*.sst").get(0);
        byte[] bytes = Files.readAllBytes(table);
        bytes[bytes.length / 5] ^= 1;
        bytes[2 * bytes.length / 5] ^= 1;
        Files.write(table, bytes);
        try (Store store = Store.read(data()).orElseThrow()) {
            assertThatThrownBy(() -> indices(store, "a")).hasMessageContainingAll(".sst is cut short or garbled");
        }

        Repair.Report report = Repair.run(data());

        try (Store store = Store.open(data())) {
            int left = indices(store, "a").size();
            assertThat(left).as("a block of 4 KiB holds under 40").isBetween(5000 - 2 * 40, 4998);
            assertThat(report.lost()).anyMatch(loss -> loss.startsWith((5000 - left) + " of the 5000 results of name"));
            CampaignRecord marked = store.campaigns().get(0);
            assertThat(marked.state()).isEqualTo(State.CANCELLED);
            assertThat(marked.targets().get(0).progress().done()).isEqualTo(left);

            store.backup().restore(backup, "backup");
            assertThat(store.campaigns()).containsExactly(campaign("a", 5000));
            assertThat(indices(store, "a")).hasSize(5000);
        }
    }

    @Test
    void aRepairKeepsTheNewestOfEachEntry() throws IOException {
        // Enough tables for RocksDB to merge some of them.
        for (int results = 1; results <= 16; results++) {
            fill("a", results);
        }
        Files.delete(data().store().resolve("CURRENT"));
        assertThat(Repair.run(data()).saved()).isEqualTo(new Repair.Saved(1, 16, 0, 1));
        try (Store store = Store.open(data())) {
            assertThat(store.campaigns()).containsExactly(campaign("a", 16));
        }
    }

    @Test
    void restoringOverDamageGivesTheBackupAndWhatCameAfterIt() throws IOException {
        fill("a", 5);
        Path backup = backup();
        Path tableOfA = files("*.sst").get(0);
        fill("b", 7);
        Files.delete(tableOfA);
        Map<String, Hash> damaged = contents(data().store());

        Repair.Report report = Repair.restoring(data(), backup);

        assertThat(contents(Path.of(Objects.requireNonNull(report.keptIn())))).isEqualTo(damaged);
        try (Store store = Store.open(data())) {
            assertThat(store.campaigns()).containsExactlyInAnyOrder(campaign("a", 5), campaign("b", 7));
            assertThat(indices(store, "a")).hasSize(5);
            assertThat(indices(store, "b")).hasSize(7);
        }
    }

    @Test
    void aRepairThatWasKilledBetweenItsTwoMovesIsFinishedByTheNext() throws IOException {
        fill("a", 5);
        Files.move(data().store(), Repair.draftOf(data().store()));
        assertThatThrownBy(() -> Store.open(data())).hasMessageContaining("a repair was stopped");
        Repair.run(data());
        try (Store store = Store.open(data())) {
            assertThat(indices(store, "a")).hasSize(5);
        }
    }

    @Test
    void aRepairLeavesASoundOrNewerStoreAloneAndNeverReplacesAnEarlierOriginal() throws IOException {
        fill("a", 5);
        Map<String, Hash> sound = contents(data().store());
        assertThat(Repair.run(data()).damage()).isNull();
        assertThat(contents(data().store())).isEqualTo(sound);

        for (int number = 1; number <= 2; number++) {
            Files.delete(data().store().resolve("CURRENT"));
            assertThat(Repair.run(data()).keptIn()).endsWith("store.damaged-" + number);
        }

        Files.delete(data().store().resolve("CURRENT"));
        Files.writeString(data().store().resolve("FORMAT"), "2\n");
        assertThatThrownBy(() -> Repair.run(data())).hasMessageContaining("Upgrade");
    }

    @Test
    void aReaderBesideAWriterThatStartsFlushesAndMergesNeverSeesDamage() {
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int run = 0; run < 30; run++) {
                try (Store store = Store.open(data())) {
                    for (int index = 0; index < 20; index++) {
                        keep(store, "run" + run, index).commit();
                    }
                }
            }
        });
        while (!writer.isDone()) {
            try {
                Store.read(data()).ifPresent(Store::close);
            } catch (Problem problem) {
                assertThat(problem).hasMessageContaining("faster than it can be read");
            }
        }
        writer.join();
    }

    private void assertRefused(String words) throws IOException {
        Map<String, Hash> before = contents(data().store());
        for (Runnable opening : List.<Runnable>of(() -> Store.read(data()), () -> Store.open(data()))) {
            assertThatThrownBy(opening::run)
                    .isInstanceOfSatisfying(
                            Problem.class, problem -> assertThat(problem.kind()).isEqualTo(Problem.Kind.ENVIRONMENT))
                    .hasMessageFindingMatch("is damaged: .*" + words)
                    .hasMessageContainingAll("warptune repair --data", "warptune restore FILE")
                    .hasMessageNotContainingAny("Exception", "Upgrade");
        }
        assertThat(contents(data().store())).isEqualTo(before);
    }

    private DataFolder data() {
        return new DataFolder(folder.resolve("data"));
    }

    /** Leaves one more table. */
    private void fill(String id, int results) throws IOException {
        try (Store store = Store.open(data())) {
            store.blobs().put(INPUT_HASH, new ByteArrayInputStream(INPUT));
            Store.Changes changes = store.change().save(campaign(id, results));
            LongStream.range(0, results).forEach(index -> changes.keep(new TargetId(id, 0), result(index)));
            changes.commit();
        }
    }

    /** The files of a store that is still open are what a kill leaves. */
    private void killedAfter(int results) throws IOException {
        DataFolder live = new DataFolder(folder.resolve("live"));
        try (Store store = Store.open(live)) {
            for (int index = 0; index < results; index++) {
                keep(store, "a", index).save(campaign("a", index + 1)).commit();
            }
            Files.createDirectories(data().store());
            for (String name : StoreFiles.in(live.store()).names()) {
                Files.copy(live.store().resolve(name), data().store().resolve(name));
            }
        }
    }

    private Path backup() throws IOException {
        Path file = folder.resolve("backup");
        try (Store store = Store.read(data()).orElseThrow();
                OutputStream out = Files.newOutputStream(file)) {
            store.backup().write(out);
        }
        return file;
    }

    private List<Path> files(String glob) throws IOException {
        try (Stream<Path> files = Files.list(data().store())) {
            return files.filter(file ->
                            file.getFileSystem().getPathMatcher("glob:" + glob).matches(file.getFileName()))
                    .sorted()
                    .toList();
        }
    }

    private static void harm(Path file, String how) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        switch (how) {
            case "remove" -> Files.delete(file);
            case "empty" -> Files.write(file, new byte[0]);
            case "cut" -> Files.write(file, Arrays.copyOf(bytes, bytes.length - 50));
            default -> {
                bytes[bytes.length / 2] ^= (byte) 0xff;
                Files.write(file, bytes);
            }
        }
    }

    private static Map<String, Hash> contents(Path store) throws IOException {
        Map<String, Hash> contents = new TreeMap<>();
        for (String name : StoreFiles.in(store).names()) {
            contents.put(name, Hash.of(Files.readAllBytes(store.resolve(name))));
        }
        return contents;
    }

    private static Store.Changes keep(Store store, String id, long index) {
        return store.change().keep(new TargetId(id, 0), result(index));
    }

    private static Result result(long index) {
        Config config = new Config(Map.of("P", new Value.Int(index)));
        List<Double> samples = new Random(index).doubles(4, 1, 2).boxed().toList();
        return new Result(index, config, Outcome.Passed.timed(samples), "host/cpu", false, null);
    }

    private static CampaignRecord campaign(String id, long results) {
        Submission submission = new Submission("x.npy", new TreeMap<>(Map.of("x.npy", INPUT_HASH)), List.of());
        TargetRecord target = new TargetRecord(
                new DeviceKind(DeviceKind.Backend.CPU, "cpu", "x86_64", "none", "cc", List.of()),
                0,
                Config.EMPTY,
                TargetRecord.Stage.DONE,
                new TargetRecord.Progress(results, Map.of(Status.PASSED, results), 0, List.of()),
                Duration.ZERO,
                null,
                List.of(),
                null);
        return new CampaignRecord(
                id,
                "name",
                new Request(submission, null, null, null, false, List.of()),
                true,
                INPUT_HASH,
                INPUT_HASH,
                "time",
                Instant.EPOCH,
                State.FINISHED,
                List.of(target),
                List.of());
    }

    private static List<Long> indices(Store store, String id) {
        List<Long> indices = new ArrayList<>();
        store.results(new TargetId(id, 0), result -> indices.add(result.index()));
        return indices;
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
