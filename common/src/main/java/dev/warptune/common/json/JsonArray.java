package dev.warptune.common.json;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Writes values as one JSON array, a line each, without holding them. Writes nothing before the first value. */
public final class JsonArray implements Consumer<Object> {
    private final OutputStream out;
    private boolean begun;

    public JsonArray(OutputStream out) {
        this.out = new BufferedOutputStream(out, 1 << 16);
    }

    @Override
    public void accept(Object value) {
        try {
            out.write(begun ? ',' : '[');
            out.write('\n');
            out.write(Json.write(value));
            begun = true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void finish() throws IOException {
        out.write((begun ? "\n]\n" : "[]\n").getBytes(StandardCharsets.UTF_8));
        out.flush();
    }
}
