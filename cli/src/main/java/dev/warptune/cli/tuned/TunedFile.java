package dev.warptune.cli.tuned;

import dev.warptune.common.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A ZIP archive of a manifest and the files that it names. */
public final class TunedFile {
    /** The same results then give the same bytes. */
    private static final LocalDateTime DATE = LocalDateTime.of(2000, 1, 1, 0, 0);

    private final SortedMap<String, byte[]> members;
    private final int choices;

    TunedFile(Manifest manifest, Map<String, byte[]> files) {
        members = new TreeMap<>(files);
        members.put("manifest.json", Json.write(manifest));
        choices = manifest.choices().size();
    }

    public int choices() {
        return choices;
    }

    /** Leaves the stream open. */
    public void write(OutputStream out) throws IOException {
        ZipOutputStream zip = new ZipOutputStream(out);
        for (Map.Entry<String, byte[]> member : members.entrySet()) {
            ZipEntry entry = new ZipEntry(member.getKey());
            entry.setTimeLocal(DATE);
            zip.putNextEntry(entry);
            zip.write(member.getValue());
        }
        zip.finish();
    }
}
