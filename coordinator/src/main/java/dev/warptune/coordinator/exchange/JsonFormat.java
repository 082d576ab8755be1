package dev.warptune.coordinator.exchange;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.warptune.common.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** warptune's own format: an {@link Archive} as it is. */
final class JsonFormat {
    static final String MARK = "warptune_export";

    private JsonFormat() {}

    static void write(Archive archive, OutputStream out) throws IOException {
        Json.mapper().writer().without(JsonGenerator.Feature.AUTO_CLOSE_TARGET).writeValue(out, archive);
        out.write('\n');
    }

    /** Accepts comments and trailing commas, as the reader of other tuners' files does. */
    static JsonParser parser(InputStream content) throws IOException {
        return Json.mapper()
                .createParser(content)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA.mappedFeature())
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS.mappedFeature());
    }

    static Archive read(Formats.Source source) throws IOException {
        // Read the version first, because a later format may not fit our records.
        try (JsonParser json = parser(source.open())) {
            if (Formats.seek(json, MARK::equals).isEmpty()) {
                throw new IOException("it is not what `warptune export --format json` writes");
            } else if (json.nextToken() == null || json.getValueAsDouble(-1) != Archive.VERSION) {
                throw new IOException("it is an export of version " + json.getText()
                        + ", and this release reads version " + Archive.VERSION + ". Upgrade warptune.");
            }
        }
        try (JsonParser json = parser(source.open())) {
            Archive archive = Json.wary().readValue(json, Archive.class);
            // This also reads a gzipped file as far as its checksum.
            if (json.nextToken() != null) {
                throw new IOException("it goes on after the export's end; import one export at a time");
            }
            return archive;
        }
    }
}
