package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Damage, kills and full disks, as a user meets them. */
@Tag("slow")
class StoreFaultsTest {
    @RegisterExtension
    final User user = new User();

    @Test
    void aLargeInputIsReadAndAStoreThatLostCurrentIsRefusedUntilItIsRepairedOrRestored() throws Exception {
        String header = "%-117s\n".formatted("{'descr': '<i4', 'fortran_order': False, 'shape': (100000,), }");
        Files.write(
                user.file("x.npy"),
                ByteBuffer.allocate(128 + 400_000)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .put((byte) 0x93)
                        .put("NUMPY\1\0".getBytes(StandardCharsets.US_ASCII))
                        .putShort((short) header.length())
                        .put(header.getBytes(StandardCharsets.US_ASCII))
                        .array());
        Samples.kernel(user, 3, "");
        String campaign = Files.readString(user.file("add.yaml"));
        user.write("add.yaml", campaign.replace("length: n, fill: zeros", "file: x.npy"));
        user.ask("tune", "add.yaml");
        user.start("explain", "add").exits(0);
        user.start("report", "add", "-o", "add.html").exits(0);
        String exported = user.start("export", "add").exits(0).out();
        user.ask("backup", "backup");

        Files.delete(user.file("data/store/CURRENT"));
        String before = shell("cksum data/store/*");
        for (String command : List.of("list", "doctor", "tune add.yaml", "serve --port 0", "backup second")) {
            Running refused = user.start(command.split(" ", -1)).exits(3);
            assertThat(refused.out() + refused.err()).contains("CURRENT is missing", "warptune repair");
        }
        assertThat(shell("cksum data/store/*")).isEqualTo(before);

        // The very command that the message gives.
        String advised = user.start("list").exits(3).err().split("`", -1)[1];
        assertThat(shell(advised.replaceFirst("warptune", "\"\\$0\"")))
                .contains("1 campaign with 3 results, 4 files", "Nothing is known to be lost");
        assertThat(user.start("export", "add").exits(0).out()).isEqualTo(exported);

        shell("rm data/store/*.sst");
        assertThat(user.start("restore", "backup").exits(0).err()).contains("store.damaged-2");
        assertThat(user.start("export", "add").exits(0).out()).isEqualTo(exported);
    }

    @Test
    void anImportOfThreeHundredSizesIsListedAndRepairedOrElseCanBeImportedAgain() throws Exception {
        Samples.kernel(user, 8, "");
        user.ask("tune", "add.yaml", "--data", "first", "--device", Samples.recording(user, "A100", 8, 2));
        JsonNode export =
                user.start("export", "add", "--data", "first").exits(0).json();
        ArrayNode targets = (ArrayNode) export.get("targets");
        for (int n = 1; n < 300; n++) {
            ObjectNode other = targets.get(0).deepCopy();
            other.putObject("size").put("n", 64 + n);
            targets.add(other);
        }
        user.write("many.json", export.toString());
        user.ask("import", "many.json");
        assertThat(stored(".blob")).as("its record is a large value").exists();
        assertThat(user.ask("list")).hasSize(300);

        shell("rm data/store/MANIFEST-*");
        assertThat(user.ask("repair").get("lost")).isEmpty();
        assertThat(user.ask("list")).hasSize(300);

        overwriteMiddle(stored(".sst"));
        assertThat(user.ask("repair").get("lost").toString()).contains("import many.json again");
        assertThat(user.ask("import", "many.json").get("added").asBoolean()).isTrue();
    }

    @Test
    void aKilledTuneWhoseLogIsThenOverwrittenIsRepairedAndGoesOn() throws Exception {
        Samples.kernel(user, 150, "");
        String device = Samples.recording(user, "A100", 150, 2);
        try (Running tune = user.start("tune", "add.yaml", "--device", device, "--replay-delay", "40ms")) {
            User.await(
                    "results",
                    () -> Files.exists(user.file("data/store/SEQUENCE")) && Files.size(stored(".log")) > 20_000);
            assertThat(tune.alive()).isTrue();
        }
        overwriteMiddle(stored(".log"));

        assertThat(user.start("list").exits(3).err()).contains(".log is garbled before its end");
        user.start("tune", "add.yaml", "--device", device).exits(3);
        assertThat(user.ask("repair").get("lost").toString()).contains("part of the log");
        user.ask("list");

        assertThat(user.ask("tune", "add.yaml", "--device", device)
                        .at("/targets/0/reused")
                        .asInt())
                .isPositive();
        Samples.assertAsRecorded(user.ask("results", "add"), 150, 2);
    }

    @Test
    void aFinishedRunThatLostResultsNamesNoWinnerUntilItIsRunAgain() throws Exception {
        Samples.kernel(user, 600, "");
        String device = Samples.recording(user, "A100", 600, 2);
        user.ask("tune", "add.yaml", "--device", device);
        byte[] table = Files.readAllBytes(stored(".sst"));
        // Results come after the outcomes, whose keys do not compress, and before the campaign and its times.
        table[table.length * 70 / 100] ^= 1;
        Files.write(stored(".sst"), table);

        user.start("doctor").exits(3);
        assertThat(user.ask("repair").get("lost").toString()).contains("of the 600 results of add");
        assertThat(user.ask("results", "add").size()).isBetween(550, 599);
        assertThat(user.start("best", "add").exits(1).out()).isEmpty();
        for (String command : List.of("list", "status add", "export add", "report add -o add.html")) {
            user.start(command.split(" ", -1)).exits(0);
        }

        user.ask("tune", "add.yaml", "--device", device);
        Samples.assertAsRecorded(user.ask("results", "add"), 600, 2);
        assertThat(user.ask("best", "add").at("/config/P").asInt()).isEqualTo(2);
    }

    @Test
    void aCompilerThatCannotWorkEndsTheRunWithItsReasonAndBlamesNoVariant() throws Exception {
        Samples.kernel(user, 3, "");
        user.write("troubled-cc", "#!/bin/sh\n[ \"$1\" = --version ] || . \"${0%/*}/trouble\"\nexec cc \"$@\"\n");
        Files.setPosixFilePermissions(user.file("troubled-cc"), PosixFilePermissions.fromString("rwx------"));
        // CC is split at spaces, and the test's folder has one.
        user.environment.put("CC", "troubled-cc");
        user.environment.put("PATH", user.file(".") + ":" + System.getenv("PATH"));

        user.write("trouble", "kill -9 $$");
        assertThat(user.start("tune", "add.yaml").exits(3).err()).contains("killed", "No variant is blamed");
        user.write("trouble", "ulimit -f 1");
        assertThat(user.start("tune", "add.yaml").exits(3).err()).contains("no room", "No variant is blamed");
        user.write("trouble", "");
        assertThat(user.ask("tune", "add.yaml").at("/targets/0/counts/passed").asInt())
                .isEqualTo(3);
    }

    @Test
    void aFullDiskIsNamedAndLeavesASoundStore() throws Exception {
        assumeTrue(
                new ProcessBuilder("sh", "-c", "unshare -Urm mount -t tmpfs tmpfs /mnt")
                                .start()
                                .waitFor()
                        == 0,
                "this user may not mount a small disk of its own");
        Samples.recording(user, "A100", 5, 2);
        Samples.recording(user, "H100", 5, 2);
        user.write("script", """
                mkdir data; mount -t tmpfs -o size=2m tmpfs data
                "$1" import A100.json --name first
                cat /dev/zero > data/filler || true
                "$1" import H100.json --name second || echo "import: $?"
                "$1" backup data/backup || echo "backup: $?"
                mv data/store/CURRENT data
                "$1" repair || echo "repair: $?"
                mv data/CURRENT data/store; rm data/filler
                "$1" import H100.json --name second
                "$1" repair
                "$1" best first
                """);
        Running script = user.startAny(List.of("unshare", "-Urm", "sh", "-e", "script", User.LAUNCHER))
                .exits(0);
        assertThat(script.out()).contains("import: 3", "backup: 3", "repair: 3", "Found no damage");
        assertThat(script.err()).doesNotContain("Exception", "damaged");
        assertThat(script.err().lines().filter(line -> line.contains("The disk is full")))
                .hasSize(3);
    }

    @Test
    void aBackupClearsTheDraftsOfKilledOnesAndLeavesThoseOfRunningOnes() throws Exception {
        Samples.recording(user, "A100", 5, 2);
        user.ask("import", "A100.json", "--name", "add");
        user.ask("backup", "monday");
        // No process can have these numbers.
        Path killed = Files.createFile(user.file("today.99999991.part"));
        Path killedEarlier = Files.move(user.file("monday"), user.file("monday.99999992.part"));
        Path unrelated = Files.writeString(user.file("film.99999993.part"), "not a backup");
        Path inAContainer = Files.createFile(user.file("today.99999994.part"));
        Path running =
                Files.createFile(user.file("today." + ProcessHandle.current().pid() + ".part"));

        try (FileChannel held = FileChannel.open(inAContainer, StandardOpenOption.WRITE)) {
            held.lock();
            user.ask("backup", "today");
        }

        assertThat(List.of(killed, killedEarlier)).noneMatch(Files::exists);
        assertThat(List.of(unrelated, inAContainer, running)).allMatch(Files::exists);
    }

    private Path stored(String extension) throws IOException {
        try (Stream<Path> files = Files.list(user.file("data/store"))) {
            return files.filter(file -> file.toString().endsWith(extension))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static void overwriteMiddle(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, bytes.length / 2, bytes.length / 2 + 4, (byte) 0x7e);
        Files.write(file, bytes);
    }

    /** In the script, $0 is the launcher. */
    private String shell(String script) throws IOException, InterruptedException {
        return user.startAny(List.of("sh", "-ec", script, User.LAUNCHER))
                .exits(0)
                .out();
    }
}
