package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import dev.warptune.common.http.Server;
import dev.warptune.common.http.Token;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One coordinator with results to look at, and one browser that has followed its link, for a whole class of tests. */
final class Showroom implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    /** In every text of markup.json. As HTML, it would leave an element and end the report's data. */
    static final String MARKUP = "</script><!--<img src=x class=planted>";

    final User user = new User();
    private @Nullable Chromium chromium;
    private @Nullable Served served;
    private @Nullable Page page;
    private String link = "";

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        user.beforeEach(context);
        chromium = new Chromium();
        served = new Served(user);
        add(User.ROOT.resolve("configs/recorded/momentum-H200.json.gz"));
        for (String file : List.of("tiles-small.json", "tiles-large.json", "markup.json")) {
            add(Path.of(Objects.requireNonNull(Showroom.class.getResource(file)).toURI()));
        }
        link = user.ask("ui").get("link").asText();
        page = chromium.newPage();
        page.navigate(link);
        page.getByText("momentum").waitFor();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        assertThat(chromium().takeComplaints()).isEmpty();
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        Optional.ofNullable(chromium).ifPresent(Chromium::close);
        user.afterEach(context);
    }

    Chromium chromium() {
        return Objects.requireNonNull(chromium);
    }

    Served served() {
        return Objects.requireNonNull(served);
    }

    /** The one that signed the browser in. */
    String link() {
        return link;
    }

    String token(String file) throws IOException {
        return Files.readString(user.file("served/" + file)).strip();
    }

    /** Loads the page anew, as someone does who is sent the link. */
    Page open(String view) {
        Page shown = Objects.requireNonNull(page);
        shown.navigate("about:blank");
        shown.navigate(served().url() + "/#" + view);
        return shown;
    }

    private void add(Path export) throws IOException {
        Server server = new Server(served().url(), Token.parse(token("token")).orElseThrow(), Duration.ofMinutes(1));
        try (InputStream content = Files.newInputStream(export)) {
            server.send("POST", "import?file=" + export.getFileName(), content, JsonNode.class);
        }
    }
}
