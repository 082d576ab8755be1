package dev.warptune.worker.compile;

import dev.warptune.worker.runner.DeviceFault;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** One variant's request for a compile. Closing the last order for a compile that has not begun cancels it. */
public final class Order implements AutoCloseable {
    private final CompletableFuture<Compiled> result;
    private final Runnable withdrawal;

    Order(CompletableFuture<Compiled> result, Runnable withdrawal) {
        this.result = result;
        this.withdrawal = withdrawal;
    }

    /** Runs the callback once {@link #await} would return at once. */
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
