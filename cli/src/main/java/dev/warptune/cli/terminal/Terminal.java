package dev.warptune.cli.terminal;

import dev.warptune.common.json.Json;
import dev.warptune.common.problem.Problem;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/**
 * Results go to stdout and all else to stderr. Text may come from users' files or compilers, so no control character in
 * it reaches the terminal.
 *
 * @param columns the terminal's width, or 0 when stderr is not a terminal
 */
public record Terminal(PrintStream out, PrintStream err, int columns) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    /** Java cannot tell whether stderr is a terminal, so the launcher passes its width in a property. */
    public static Terminal ofProcess() {
        return new Terminal(
                stream(new Results()),
                stream(new FileOutputStream(FileDescriptor.err)),
                Integer.getInteger("warptune.columns", 0));
    }

    public boolean interactive() {
        return columns > 0;
    }

    public void print(String result) {
        out.println(plain(result));
    }

    public void json(Object document) {
        out.println(new String(Json.write(document), StandardCharsets.UTF_8));
    }

    public void note(String message) {
        err.println(Client.marked("note: ", plain(message)));
    }

    /** A line that the next one of its kind makes stale. */
    void progress(String message) {
        err.println(Client.marked("progress: ", plain(message)));
    }

    public void warning(String message) {
        err.println(plain("warning: " + message));
    }

    public void error(String message) {
        err.println(plain("warptune: " + message));
    }

    public void flush() {
        out.flush();
        err.flush();
    }

    static String plain(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }

    private static PrintStream stream(OutputStream to) {
        return new PrintStream(new BufferedOutputStream(to), true, StandardCharsets.UTF_8);
    }

    /** Stdout that reports a failed write. A PrintStream hides it, and a script would accept truncated output. */
    private static final class Results extends FileOutputStream {
        private boolean failed;

        Results() {
            super(FileDescriptor.out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                if (!failed) {
                    super.write(bytes, offset, length);
                }
            } catch (IOException e) {
                failed = true;
                // A broken pipe is no error: a reader such as `head` has closed its end.
                if (!"Broken pipe".equals(e.getMessage())) {
                    throw Problem.environment("cannot write the output: " + e.getMessage(), e);
                }
            }
        }
    }
}
