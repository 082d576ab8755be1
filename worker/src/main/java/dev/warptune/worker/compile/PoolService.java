package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
import dev.warptune.common.json.Json;
import dev.warptune.common.problem.Problem;
import dev.warptune.worker.runner.CompileService;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers other hosts' requests with one toolchain of this host's pool. */
@Internal
public final class PoolService implements CompileService {
    private static final Logger LOG = LoggerFactory.getLogger(PoolService.class);

    private final CompilePool pool;
    private final BlobFolder blobs;
    private final String name;
    private final String version;
    private final List<String> hostFlags;
    private final AtomicBoolean toldOfOtherFlags = new AtomicBoolean();
    private final int slots;

    /** @throws DeviceFault when this machine lacks the compiler */
    public PoolService(CompilePool pool, BlobFolder blobs, Compiler compiler, int slots)
            throws DeviceFault, InterruptedException {
        this.pool = pool;
        this.blobs = blobs;
        this.slots = slots;
        name = compiler.name();
        hostFlags = compiler.hostFlags();
        version = pool.toolchain(compiler).version();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String version() {
        return version;
    }

    @Override
    public int slots() {
        return slots;
    }

    @Override
    public Optional<byte[]> answer(byte[] bytes) throws InterruptedException {
        List<Order> orders = new ArrayList<>();
        try (BlobFolder.Lease files = blobs.lease()) {
            RemoteCompile.Request request = Json.read(bytes, RemoteCompile.Request.class);
            if (!request.hostFlags().equals(hostFlags)) {
                if (!toldOfOtherFlags.getAndSet(true)) {
                    LOG.warn(
                            "{} gets the flags {} from its environment, so it compiles nothing for a host that has {}",
                            name,
                            hostFlags,
                            request.hostFlags());
                }
                return Optional.of(Json.write(RemoteCompile.Reply.of(Map.of())));
            }
            orders.addAll(pool.order(request));
            Map<Integer, Compiled.Binary> binaries = new HashMap<>();
            for (int place = 0; place < orders.size(); place++) {
                if (orders.get(place).await() instanceof Compiled.Binary binary) {
                    binaries.put(place, binary);
                }
            }
            return Optional.of(Json.write(RemoteCompile.Reply.of(binaries)));
        } catch (DeviceFault | RuntimeException e) {
            LOG.warn("{} cannot serve a request: {}", name, Problem.rootCause(e));
            return Optional.empty();
        } finally {
            orders.forEach(Order::close);
        }
    }
}
