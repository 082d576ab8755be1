package dev.warptune.coordinator.engine;

import dev.warptune.common.content.Scratch;
import dev.warptune.common.thread.Threads;
import dev.warptune.coordinator.broker.EmbeddedBroker;
import dev.warptune.coordinator.broker.PublicListener;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import dev.warptune.coordinator.transport.Cluster;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The resources of a coordinator's process: the data folder, the store, the coordinator and perhaps the broker. The
 * broker takes seconds to start, so it starts first and in the background. The rest opens on first use.
 */
public final class Station implements AutoCloseable {
    private final DataFolder data;
    private final DataFolder.Claim claim;
    private final CompletableFuture<Cluster> cluster = new CompletableFuture<>();
    private final CompletableFuture<Void> failure = new CompletableFuture<>();
    private CompletableFuture<Void> connected = new CompletableFuture<>();
    private @Nullable Store store;
    private @Nullable Coordinator coordinator;
    private boolean closed;

    public Station(DataFolder data) {
        this.data = data;
        claim = data.claim();
    }

    public DataFolder data() {
        return data;
    }

    public Scratch scratch() {
        return claim.scratch();
    }

    public void startBrokerForOneMachine() {
        startBroker(null, false);
    }

    public void startBrokerForFleet(@Nullable PublicListener outside) {
        startBroker(outside, true);
    }

    /** The broker keeps nothing, so it is never stopped: it ends with the process. */
    private void startBroker(@Nullable PublicListener outside, boolean fleet) {
        Threads.start("broker", () -> {
            try {
                EmbeddedBroker broker =
                        EmbeddedBroker.start(scratch().root().resolve("broker"), outside, fleet, this::fail);
                use(Cluster.embedded(broker.localClient(), broker.workerClient()));
            } catch (RuntimeException e) {
                fail(e);
            }
        });
    }

    public void use(Cluster reachable) {
        cluster.complete(reachable);
    }

    /** Opens the store in the background, because loading RocksDB is slow. */
    public void openStoreAhead() {
        Threads.start("store", () -> {
            try {
                openUnlessClosed();
            } catch (RuntimeException e) {
                // The next caller that asks for the store gets the same error, and reports it.
            }
        });
    }

    private synchronized void openUnlessClosed() {
        if (!closed) {
            store();
        }
    }

    public synchronized Store store() {
        if (store == null) {
            store = Store.open(data);
        }
        return store;
    }

    public synchronized Coordinator coordinator() {
        if (coordinator == null) {
            coordinator = new Coordinator(data, store(), this::fail);
        }
        return coordinator;
    }

    /** Has the coordinator connect as soon as there is a cluster. Returns at once. */
    public void connect() {
        connected = cluster.thenCompose(coordinator()::connect).whenComplete((done, cause) -> {
            if (cause != null) {
                fail(cause);
            }
        });
    }

    public void awaitConnected() {
        await(connected);
    }

    public void fail(Throwable cause) {
        failure.completeExceptionally(cause);
    }

    /** Waits for the future, unless something fails first. */
    public void await(CompletableFuture<?> future) {
        try {
            CompletableFuture.anyOf(failure, future).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Throws whatever has stopped the broker, the store or a worker. */
    public void requireWell() {
        await(CompletableFuture.completedFuture(true));
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        Optional.ofNullable(coordinator).ifPresent(Coordinator::close);
        Optional.ofNullable(store).ifPresent(Store::close);
        claim.close();
    }
}
