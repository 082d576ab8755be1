package dev.warptune.worker.compile;

import dev.warptune.worker.runner.DeviceFault;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** One variant's claim on a compile. Closing the last claim takes a compile that has not begun off the queue. */
public final class Order implements AutoCloseable {
    private final CompletableFuture<Compiled> result;
    private final Runnable withdrawal;

    Order(CompletableFuture<Compiled> result, Runnable withdrawal) {
        this.result = result;
        this.withdrawal = withdrawal;
    }

    /** Calls back once {@link #await} would not wait. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void whenReady(Runnable callback) {
        result.whenComplete((compiled, fault) -> callback.run());
    }

    /** The compile's own limit is the deadline. */
    public Compiled await() throws DeviceFault, InterruptedException {
        try {
            return result.get();
        } catch (ExecutionException e) {
            throw new DeviceFault(
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()), e);
        }
    }

    @Override
    public void close() {
        withdrawal.run();
    }
}
