package dev.warptune.coordinator.api;

import dev.warptune.common.http.Refusal;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.access.Identity;
import dev.warptune.coordinator.access.Tokens;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.compression.Gzip;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server: checks tokens, and turns failures into error responses. */
final class HttpApi implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpApi.class);

    /** Limits JSON bodies only. Files and backups are streamed. */
    private static final long MOST_BODY_BYTES = 4 << 20;

    private static final String TOO_LARGE =
            "the request's body is larger than the limit of " + (MOST_BODY_BYTES >> 20) + " MiB";

    private final Javalin server;

    /** @param identity null for plain HTTP */
    HttpApi(InetSocketAddress address, @Nullable Identity identity, Tokens tokens, List<Routes.Route> routes) {
        server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.http.maxRequestSize = MOST_BODY_BYTES;
            // On a large response, the default gzip level costs more time than it saves on the network.
            config.http.compressionStrategy = new CompressionStrategy(null, new Gzip(1));
            listen(config, address, identity);
            routes.forEach(route -> config.routes.addHttpHandler(route.method(), route.path(), http -> {
                if (admitted(http, tokens, route.right())) {
                    route.handler().handle(http);
                }
            }));
            config.routes.exception(Exception.class, HttpApi::fail);
            config.routes.exception(
                    HttpResponseException.class,
                    (e, http) -> refuse(http, e.getStatus(), e.getStatus() == 413 ? TOO_LARGE : Problem.rootCause(e)));
        });
        try {
            server.start();
        } catch (RuntimeException e) {
            throw Problem.environment(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + Problem.rootCause(e) + ". Choose another with --port or --listen.",
                    e);
        }
    }

    int port() {
        return server.port();
    }

    private static void listen(JavalinConfig config, InetSocketAddress address, @Nullable Identity identity) {
        config.jetty.addConnector((jetty, http) -> {
            SslContextFactory.Server tls = null;
            if (identity != null) {
                tls = new SslContextFactory.Server();
                tls.setKeyStore(identity.keys());
                tls.setKeyStorePassword(Identity.PASSWORD);
                // Clients know the certificate by its hash, and may reach the machine by any name.
                http.addCustomizer(new SecureRequestCustomizer(false));
            }
            ServerConnector connector = new ServerConnector(jetty, tls, new HttpConnectionFactory(http));
            connector.setHost(address.getAddress().getHostAddress());
            connector.setPort(address.getPort());
            return connector;
        });
    }

    private static boolean admitted(Context http, Tokens tokens, Tokens.Right needed) {
        String header = Objects.requireNonNullElse(http.header("Authorization"), "");
        Tokens.Right right = header.regionMatches(true, 0, "Bearer ", 0, 7)
                ? tokens.rightOf(header.substring(7))
                : Tokens.Right.NONE;
        if (right.compareTo(needed) >= 0) {
            return true;
        }
        if (right == Tokens.Right.NONE) {
            refuse(
                    http.header("WWW-Authenticate", "Bearer"),
                    401,
                    "the right one is in the file 'token' in the coordinator's data folder");
        } else {
            refuse(http, 403, "it is the read-only token");
        }
        return false;
    }

    private static void fail(Exception failure, Context http) {
        if (failure instanceof Problem problem) {
            int status = switch (problem.kind()) {
                case BAD_INPUT -> 400;
                case NO_ANSWER -> 404;
                case ENVIRONMENT -> 503;
            };
            refuse(http, status, problem.getMessage());
        } else {
            LOG.warn("{} {} failed: {}", http.method(), http.path(), failure.toString());
            LOG.debug("its trace", failure);
            refuse(http, 500, Problem.rootCause(failure));
        }
    }

    private static void refuse(Context http, int status, String message) {
        Routes.answer(http.status(status), new Refusal(message));
    }

    @Override
    public void close() {
        server.stop();
    }
}
