package dev.warptune.cli;

import java.util.Map;

/** warptune logs to stderr. Kafka's and Jetty's logs are noise to a user, and are shown only with --debug. */
final class Logging {
    private static final String SIMPLE = "org.slf4j.simpleLogger.";

    private Logging() {}

    /** Must be called before the first logger is created. */
    static void configure(boolean debug) {
        Map.of(
                        SIMPLE + "defaultLogLevel",
                        debug ? "warn" : "off",
                        SIMPLE + "log.dev.warptune",
                        debug ? "debug" : "info",
                        SIMPLE + "showThreadName",
                        Boolean.toString(debug),
                        SIMPLE + "showLogName",
                        Boolean.toString(debug),
                        SIMPLE + "showDateTime",
                        "true",
                        SIMPLE + "dateTimeFormat",
                        "HH:mm:ss",
                        "log4j.provider",
                        "org.apache.logging.log4j.simple.internal.SimpleProvider",
                        "log4j2.simplelogLevel",
                        "OFF")
                .forEach(System.getProperties()::putIfAbsent);
    }
}
