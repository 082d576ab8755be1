package dev.warptune.coordinator.dashboard;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;

/** The page's files. */
public final class Assets {
    public static final String PAGE = "index.html";
    static final String CHARTS = "echarts.js";

    /** Where the build unpacks the chart library, whose version is in pom.xml. */
    static final String LIBRARY = "/META-INF/resources/_static/echarts/6.0.0/";

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private static final Pattern NAME = Pattern.compile("[a-z-]+\\.(html|css|js|svg)");

    /** Forbids content from other origins, inline scripts and styles, and parsing any text as HTML. */
    private static final String POLICY = "default-src 'none'; base-uri 'none'; form-action 'none';"
            + " require-trusted-types-for 'script'; trusted-types default; script-src %s; style-src %s; img-src %s";

    private Assets() {}

    /** The Content-Security-Policy of the served page. */
    public static String policy() {
        return policy("'self'", "'self'") + "; connect-src 'self'; frame-ancestors 'none'";
    }

    static String policy(String scripts, String files) {
        return POLICY.formatted(scripts, files, files);
    }

    public static String type(String name) {
        return TYPES.get(name.substring(name.lastIndexOf('.') + 1)) + ";charset=utf-8";
    }

    public static String text(String name) {
        if (!NAME.matcher(name).matches()) {
            throw missing(name);
        }
        return resource(name.equals(CHARTS) ? LIBRARY + "dist/echarts.esm.min.js" : name);
    }

    static String resource(String path) {
        try (InputStream file = Assets.class.getResourceAsStream(path)) {
            if (file == null) {
                throw missing(path);
            }
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Problem missing(String name) {
        return Problem.noAnswer("the dashboard has no file " + name);
    }
}
