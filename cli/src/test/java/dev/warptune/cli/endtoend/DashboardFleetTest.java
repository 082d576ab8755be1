package dev.warptune.cli.endtoend;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.warptune.cli.endtoend.Pages.assertText;
import static dev.warptune.cli.endtoend.Pages.card;
import static dev.warptune.cli.endtoend.Pages.tab;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.testing.SimulatedDriver;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The dashboard of a coordinator that has TLS, a Kafka of its own and simulated GPUs, from its first page on. */
@Needs({Prerequisite.CHROMIUM, Prerequisite.NODE, Prerequisite.CC, Prerequisite.NVRTC})
@Tag("long")
class DashboardFleetTest {
    @RegisterExtension
    final User user = new User();

    @Test
    void aFleetIsFollowedThroughThrottlingABrokenGpuAnOutageAndARestart() throws Exception {
        KafkaCluster kafka = new KafkaCluster(user, 1);
        Served served = new Served(
                user,
                "--listen",
                "0.0.0.0",
                "--advertise",
                "127.0.0.1",
                "--kafka",
                kafka.address(),
                "--kafka-config",
                "client.properties");
        try (Chromium chromium = new Chromium();
                Page page = chromium.newTrustingPage()) {
            page.navigate(user.ask("ui").get("link").asText());
            assertThat(page.url()).startsWith("https://");
            assertText(page.locator("main pre"), "warptune submit .* warptune import .*");

            tuneByEnergyOnAThrottledGpuBesideABrokenOne(served, page);

            kafka.node(0).signal("STOP");
            assertThat(page.locator("#trouble")).containsText("Nothing is being measured. Kafka: ");
            kafka.node(0).signal("CONT");
            assertThat(page.locator("#trouble")).isHidden();

            String link = user.ask("ui").get("link").asText();
            page.getByText("Sign out").click();
            served.killAndRestart();
            User.await("serve to be ready", () -> served.process().out().endsWith("\n"));
            page.navigate(link);
            assertThat(page.locator("main").getByRole(AriaRole.ALERT)).containsText("before the server was restarted");
            assertThat(chromium.takeComplaints()).isEmpty();
        }
    }

    private void tuneByEnergyOnAThrottledGpuBesideABrokenOne(Served served, Page page) throws Exception {
        user.environment.put("LD_LIBRARY_PATH", SimulatedDriver.install("simulated-host.c", user.file("")));
        user.environment.put("SIMULATED_HOST", "tb");
        user.write("k.cu", "__global__ void wide(int* out) { *out = 1; }");
        user.write("k.yaml", """
                name: k
                kernel: {source: k.cu, function: wide}
                parameters: {THREADS: [128, 256]}
                launch: {block: THREADS, grid: 1}
                arguments: [{name: out, type: int32, length: 1, fill: zeros, output: true}]
                verify: {sanitize: false}
                objective: energy
                """);
        try (Running worker = user.start("worker");
                Running compiler = user.start("worker", "--compile-only")) {
            page.getByText("fleet's workers").click();
            assertThat(card(page, "Compile-only workers")).containsText("NVRTC");
            User.await(
                    "two GPUs",
                    () -> served.workers().stream()
                                    .filter(each -> each.label().startsWith("cuda"))
                                    .count()
                            == 2);
            user.ask("submit", "k.yaml");
            assertText(page.locator("tbody tr").first(), ".* cuda:1 set aside .* ERROR_999 .*");
            assertText(page.locator("tbody tr").nth(1), ".* cuda:0 \\w+ [<>]?\\d+% Simulated Ada .*");

            page.getByText("Campaigns").click();
            page.locator("a").getByText("Simulated Ada").click();
            assertText(page.locator(".tiles"), "Best [\\d,.]+ µJ in .* Ties .*");
            assertThat(card(page, "Warnings")).containsText("throttled");
            assertThat(card(page, "Checks")).containsText(Pattern.compile("Passed:.*since verify.sanitize is false"));
            tab(page, "Variants");
            // Rows go by each variant's own mean, in which noise can put a tie ahead of the winner.
            assertText(
                    page.locator("tbody tr:has-text(\"winner\")"), "passed winner .* throttled [\\d,.]+ µJ 1.00× .*");
        }
    }
}
