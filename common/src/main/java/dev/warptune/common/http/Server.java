package dev.warptune.common.http;

import dev.warptune.common.json.Json;
import dev.warptune.common.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * A client of a coordinator. Its methods throw {@link IOException} when trying again may help, and {@link Problem} when
 * it will not. Paths are relative to the API's root.
 */
public final class Server {
    public static final String API = "/api/v1/";

    private static final Duration TO_CONNECT = Duration.ofSeconds(5);

    private final String url;
    private final Token token;
    private final @Nullable SSLSocketFactory pinned;
    private final Duration patience;

    /** @param patience the read timeout: how long the server may stay silent within one response */
    public Server(String url, Token token, Duration patience) {
        this.url = checked(url);
        this.token = token;
        this.patience = patience;
        pinned = token.certificate() == null ? null : new PinnedCertificate(token.certificate()).sockets();
    }

    /** The same coordinator with a longer read timeout. */
    public Server waiting(Duration longer) {
        return new Server(url, token, longer);
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    public InputStream get(String path) throws IOException {
        return call("GET", path, null);
    }

    public <T> T get(String path, Class<T> type) throws IOException {
        return Json.mapper().readValue(get(path), type);
    }

    public <T> T post(String path, Object body, Class<T> type) throws IOException {
        return send("POST", path, new ByteArrayInputStream(Json.write(body)), type);
    }

    public <T> T send(String method, String path, InputStream body, Class<T> type) throws IOException {
        try (InputStream answer = call(method, path, body)) {
            // Read to the end, or the connection is not used again.
            return Json.mapper().readValue(answer.readAllBytes(), type);
        }
    }

    @Override
    public String toString() {
        return url;
    }

    private InputStream call(String method, String path, @Nullable InputStream body) throws IOException {
        HttpURLConnection connection = open(method, path);
        try {
            if (body != null) {
                connection.setDoOutput(true);
                // Small bodies are buffered, since a streaming HttpURLConnection drops the body of a 401.
                if (!(body instanceof ByteArrayInputStream)) {
                    connection.setChunkedStreamingMode(1 << 16);
                }
                try (OutputStream out = connection.getOutputStream()) {
                    body.transferTo(out);
                }
            }
            int status = connection.getResponseCode();
            if (status / 100 != 2) {
                refuse(connection, status);
            }
            return connection.getInputStream();
        } catch (SSLHandshakeException e) {
            if (e.getCause() instanceof CertificateException) {
                throw Problem.environment(
                        "cannot trust " + url + ": " + Problem.rootCause(e)
                                + ". Use the whole token from the file 'token' in its data folder.",
                        e);
            }
            throw e;
        }
    }

    private HttpURLConnection open(String method, String path) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url + API + path).toURL().openConnection();
        connection.setRequestMethod(method);
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) TO_CONNECT.toMillis());
        connection.setReadTimeout((int) patience.toMillis());
        connection.setRequestProperty("Authorization", "Bearer " + token.secret());
        connection.setRequestProperty("Content-Type", "application/octet-stream");
        if (connection instanceof HttpsURLConnection secure && pinned != null) {
            secure.setSSLSocketFactory(pinned);
            // Exactly one certificate is trusted, so the name in it adds nothing.
            secure.setHostnameVerifier((host, session) -> true);
        }
        return connection;
    }

    private void refuse(HttpURLConnection connection, int status) throws IOException {
        InputStream body = connection.getErrorStream();
        boolean ours =
                body != null && String.valueOf(connection.getContentType()).startsWith("application/json");
        String message = ours ? Json.mapper().readValue(body, Refusal.class).error() : null;
        if (status == 401 || status == 403) {
            throw Problem.environment(
                    url + " refused the token (" + status + ")" + (message == null ? "" : ": " + message));
        } else if (status >= 500) {
            throw new IOException(message == null ? "it answered " + status : message);
        } else if (message == null) {
            throw Problem.environment(url + " answered " + status + "; is it a warptune coordinator?");
        }
        throw status == 404 ? Problem.noAnswer(message) : Problem.badInput(message);
    }

    private static String checked(String typed) {
        try {
            URI uri = new URI(typed.strip());
            if (uri.getHost() == null
                    || !List.of("http", "https").contains(String.valueOf(uri.getScheme()))
                    || uri.getQuery() != null
                    || uri.getUserInfo() != null
                    || uri.getPort() > 65535) {
                throw new URISyntaxException(typed, "not an address");
            }
            if (uri.getScheme().equals("http")
                    && !InetAddress.getByName(uri.getHost()).isLoopbackAddress()) {
                throw Problem.badInput(
                        "the token would cross the network in the clear; use https://" + uri.getAuthority());
            }
            return uri.toString().replaceFirst("/+$", "");
        } catch (URISyntaxException e) {
            throw Problem.badInput("a server is written like https://host:7070, not '" + typed + "'");
        } catch (UnknownHostException e) {
            throw Problem.environment("cannot find the host of " + typed, e);
        }
    }
}
