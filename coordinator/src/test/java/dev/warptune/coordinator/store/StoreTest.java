package dev.warptune.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.campaign.Submission;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Request;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
    private static final TargetId TARGET = new TargetId("abc", 0);

    @TempDir
    Path folder;

    private DataFolder data(String name) {
        return new DataFolder(folder.resolve(name));
    }

    private static Result result(long index) {
        Config config = new Config(Map.of("P", new Value.Int(index)));
        return new Result(index, config, Outcome.Passed.timed(List.of(1.5)), "host/cpu", false, null);
    }

    private static CampaignRecord campaign(String id) {
        Hash hash = Hash.ofValues(id);
        Submission submission = new Submission("c.yaml", new TreeMap<>(Map.of("c.yaml", hash)), List.of());
        Request request = new Request(submission, null, null, null, false, List.of());
        return new CampaignRecord(
                id, "name", request, false, hash, hash, "time", Instant.EPOCH, State.FINISHED, List.of(), List.of());
    }

    private static List<Long> indices(Store store, TargetId target) {
        List<Long> indices = new ArrayList<>();
        store.results(target, result -> indices.add(result.index()));
        return indices;
    }

    private Path backupOf(Store store) throws IOException {
        Path file = folder.resolve("backup");
        try (OutputStream out = Files.newOutputStream(file)) {
            store.backup().write(out);
        }
        return file;
    }

    @Test
    void timesFollowTheLatestStageOfEachResultWithOrWithoutTheirOwnRows(@TempDir Path data) {
        TargetId target = new TargetId("run", 0);
        List<Result> screened = LongStream.range(0, 3)
                .mapToObj(p -> new Result(
                        p,
                        new Config(Map.of("P", new Value.Int(p))),
                        Outcome.Passed.timed(List.of(10.0 + (double) p)),
                        "card",
                        false,
                        null))
                .toList();
        Outcome wrong = new Outcome.Failed(Status.WRONG_RESULT, Outcome.Phase.RUN, "raced");
        try (Store store = Store.open(new DataFolder(data))) {
            screened.forEach(result -> store.change().keep(target, result).commit());
            assertThat(store.times(target, 3).size()).isEqualTo(3);
            store.change().keep(target, screened.get(1).confirmedAt(9)).commit();
            store.change()
                    .keep(target, new Result(2, screened.get(2).config(), wrong, "card", false, null))
                    .commit();

            for (Costs times : List.of(store.times(target, 3), store.costs(target, Result::timeUs))) {
                assertThat(screened.stream().map(result -> times.cost(times.find(Costs.key(result.config())))))
                        .containsExactly(10.0, 9.0, Double.POSITIVE_INFINITY);
            }
        }
    }

    @Test
    void aReaderSeesATargetsResultsInOrderWhileTheWriterIsOpen() {
        try (Store writer = Store.open(data("a"))) {
            writer.change()
                    .keep(TARGET, result(300))
                    .keep(TARGET, result(2))
                    .keep(new TargetId("abc", 1), result(7))
                    .keep(new TargetId("abcd", 0), result(9))
                    .commit();
            try (Store reader = Store.read(data("a")).orElseThrow()) {
                assertThat(indices(reader, TARGET)).containsExactly(2L, 300L);
            }
        }
    }

    /** A RocksDB from shortly before 11.1.2 would delete the tables that the reader had not seen. */
    @Test
    void closingAReaderLeavesWhatWasWrittenSinceItOpened() {
        Store.open(data("a")).close();
        try (Store reader = Store.read(data("a")).orElseThrow();
                Store writer = Store.open(data("a"))) {
            writer.change().keep(TARGET, result(1)).commit();
        }
        try (Store later = Store.open(data("a"))) {
            assertThat(indices(later, TARGET)).containsExactly(1L);
        }
    }

    @Test
    void aStoreOfANewerFormatIsRefusedUntouched() throws IOException {
        Store.open(data("a")).close();
        Files.writeString(data("a").store().resolve("FORMAT"), "2\n");
        Object[] before = Objects.requireNonNull(data("a").store().toFile().list());
        assertThatThrownBy(() -> Store.open(data("a")))
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll("format 2", "Upgrade");
        assertThat((Object[]) data("a").store().toFile().list()).containsExactlyInAnyOrder(before);
    }

    @Test
    void aFileOfSeveralChunksComesBackWholeAndOneWithTheWrongHashIsNotKept() throws IOException {
        byte[] content = new byte[9 << 20];
        new Random(1).nextBytes(content);
        Hash hash = Hash.of(content);
        try (Store store = Store.open(data("a"))) {
            assertThatThrownBy(() -> store.blobs().put(hash, new ByteArrayInputStream(new byte[5])))
                    .hasMessageContaining("does not have the hash");
            assertThat(store.blobs().has(hash)).isFalse();
            store.blobs().put(hash, new ByteArrayInputStream(content));
            assertThat(Hash.of(store.blobs().open(hash))).isEqualTo(hash);
        }
    }

    @Test
    void restoringAddsMissingCampaignsAndLeavesThoseThatAreThere() throws IOException {
        TargetId other = new TargetId("other", 0);
        try (Store from = Store.open(data("a"));
                Store to = Store.open(data("b"))) {
            from.change()
                    .save(campaign("abc"))
                    .keep(TARGET, result(1))
                    .save(campaign("other"))
                    .keep(other, result(5))
                    .commit();
            to.change().save(campaign("other")).keep(other, result(6)).commit();
            to.backup().restore(backupOf(from), "backup");
            assertThat(to.campaigns()).containsExactlyInAnyOrder(campaign("abc"), campaign("other"));
            assertThat(indices(to, TARGET)).containsExactly(1L);
            assertThat(indices(to, other)).containsExactly(6L);
        }
    }

    @Test
    void aBackupThatIsCutShortOrDamagedAddsNothing() throws IOException {
        try (Store from = Store.open(data("a"));
                Store to = Store.open(data("b"))) {
            from.change().save(campaign("abc")).keep(TARGET, result(1)).commit();
            Path file = backupOf(from);
            byte[] whole = Files.readAllBytes(file);
            byte[] damaged = whole.clone();
            damaged[whole.length - 6] ^= 1;
            for (byte[] bad :
                    List.of(Arrays.copyOf(whole, whole.length - 3), Arrays.copyOf(whole, 40), damaged, new byte[0])) {
                Files.write(file, bad);
                assertThatThrownBy(() -> to.backup().restore(file, "old.bak"))
                        .hasMessageStartingWith("old.bak is not a whole");
            }
            assertThat(to.campaigns()).isEmpty();
        }
    }
}
