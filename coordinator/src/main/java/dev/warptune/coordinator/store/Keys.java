package dev.warptune.coordinator.store;

import dev.warptune.common.content.Hash;
import dev.warptune.coordinator.history.TargetId;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;

/**
 * The store's keys. Their first byte sorts every record after the records that it refers to, so an interrupted restore
 * leaves no dangling reference.
 */
final class Keys {
    private static final byte MACHINE_CODE = 0;
    private static final byte CHUNK = 1;
    private static final byte BLOB = 2;
    private static final byte OUTCOME = 3;
    private static final byte RESULT = 4;
    private static final byte CAMPAIGN = 5;

    /** No record refers to the times. If they are missing, the results are read instead. */
    private static final byte TIMES = 6;

    private Keys() {}

    static byte[] chunk(Hash blob, int number) {
        return ByteBuffer.allocate(37)
                .put(CHUNK)
                .put(blob.bytes())
                .putInt(number)
                .array();
    }

    /** Holds the number of chunks, and is written after them. */
    static byte[] blob(Hash blob) {
        return ByteBuffer.allocate(33).put(BLOB).put(blob.bytes()).array();
    }

    static byte[] machineCode(Hash code) {
        return ByteBuffer.allocate(33).put(MACHINE_CODE).put(code.bytes()).array();
    }

    static byte[] outcome(Hash key) {
        return ByteBuffer.allocate(33).put(OUTCOME).put(key.bytes()).array();
    }

    static byte[] results(TargetId target) {
        return ofTarget(RESULT, target);
    }

    static byte[] times(TargetId target) {
        return ofTarget(TIMES, target);
    }

    /** The key for the {@link Costs} rows of one write. It ends in the first 8 bytes of the rows' hash. */
    static byte[] times(TargetId target, byte[] rows) {
        byte[] prefix = times(target);
        return ByteBuffer.allocate(prefix.length + 8)
                .put(prefix)
                .put(Hash.of(rows).bytes(), 0, 8)
                .array();
    }

    private static byte[] ofTarget(byte kind, TargetId target) {
        byte[] id = target.campaign().getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(id.length + 6)
                .put(kind)
                .put(id)
                .put((byte) 0)
                .putInt(target.place())
                .array();
    }

    static byte[] result(TargetId target, long index) {
        byte[] prefix = results(target);
        return ByteBuffer.allocate(prefix.length + 8).put(prefix).putLong(index).array();
    }

    /** The empty id gives the prefix of all campaigns. */
    static byte[] campaign(String id) {
        byte[] name = id.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(name.length + 1).put(CAMPAIGN).put(name).array();
    }

    static String campaignId(byte[] key) {
        return new String(key, 1, key.length - 1, StandardCharsets.UTF_8);
    }

    static boolean isCampaign(byte[] key) {
        return key[0] == CAMPAIGN;
    }

    static boolean isOutcome(byte[] key) {
        return key[0] == OUTCOME;
    }

    /** Whether the key's value is useful by itself. A part of a file or of a campaign is not. */
    static boolean standsAlone(byte[] key) {
        return !isCampaign(key)
                && contentOf(key).isEmpty()
                && campaignOfResult(key).isEmpty();
    }

    /** The file that the key is a part of. */
    static Optional<Hash> contentOf(byte[] key) {
        return key[0] == CHUNK || key[0] == BLOB
                ? Optional.of(new Hash(HexFormat.of().formatHex(key, 1, 33)))
                : Optional.empty();
    }

    static Optional<String> campaignOfResult(byte[] key) {
        return key[0] == RESULT || key[0] == TIMES
                ? Optional.of(new String(key, 1, key.length - 14, StandardCharsets.UTF_8))
                : Optional.empty();
    }
}
