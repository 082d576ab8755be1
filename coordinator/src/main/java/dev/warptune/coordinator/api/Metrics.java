package dev.warptune.coordinator.api;

import dev.warptune.common.message.Heartbeat;
import dev.warptune.coordinator.engine.Coordinator;
import io.javalin.http.Context;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.ToDoubleFunction;

final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Coordinator coordinator;

    Metrics(Coordinator coordinator) {
        this.coordinator = coordinator;
        counter("results.stored", "Results written to the store", Coordinator.Vitals::resultsStored);
        counter("jobs.published", "Jobs sent to a queue, repeats included", Coordinator.Vitals::jobsPublished);
        counter(
                "messages.set.aside",
                "Messages that were malformed or of an unknown version",
                Coordinator.Vitals::messagesSetAside);
        gauge("jobs.open", "Jobs that are not answered yet", Coordinator.Vitals::openJobs);
        gauge("campaigns.running", "Campaigns that have not ended", Coordinator.Vitals::runningCampaigns);
        gauge(
                "broker.up",
                "1 while Kafka can be reached",
                vitals -> vitals.brokerTrouble().isEmpty() ? 1 : 0);
        for (Heartbeat.State state : Heartbeat.State.values()) {
            Gauge.builder(
                            "warptune.workers",
                            () -> coordinator.workers().stream()
                                    .filter(worker -> worker.state() == state)
                                    .count())
                    .description("Devices in the fleet")
                    .tag("state", state.toString())
                    .register(registry);
        }
        new JvmMemoryMetrics().bindTo(registry);
    }

    void scrape(Context http) {
        http.contentType("text/plain; version=0.0.4; charset=utf-8").result(registry.scrape());
    }

    private void counter(String name, String meaning, ToDoubleFunction<Coordinator.Vitals> value) {
        FunctionCounter.builder("warptune." + name, coordinator, held -> value.applyAsDouble(held.vitals()))
                .description(meaning)
                .register(registry);
    }

    private void gauge(String name, String meaning, ToDoubleFunction<Coordinator.Vitals> value) {
        Gauge.builder("warptune." + name, () -> value.applyAsDouble(coordinator.vitals()))
                .description(meaning)
                .register(registry);
    }
}
