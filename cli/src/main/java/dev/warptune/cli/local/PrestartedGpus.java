package dev.warptune.cli.local;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.thread.Threads;
import dev.warptune.common.workload.Language;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** GPUs and compilers that start while the campaign is still being read, on the guess that it is CUDA. */
final class PrestartedGpus implements AutoCloseable {
    private final CompletableFuture<Blobs> blobs = new CompletableFuture<>();
    private final CompletableFuture<Rig> rig = new CompletableFuture<>();
    private final Thread opener;

    interface Opening {
        Rig open(Blobs blobs) throws IOException;
    }

    PrestartedGpus(Opening opening) {
        opener = Threads.start("devices", () -> {
            try {
                rig.complete(opening.open(content -> blobs.join().open(content)));
            } catch (Throwable e) {
                rig.completeExceptionally(e);
            }
        });
    }

    /** A wrong guess costs only time. An unreadable file gives false, and the campaign's reader reports it later. */
    static boolean likelyFor(Path campaign) {
        if (!Files.isRegularFile(campaign)) {
            return false;
        }
        try (InputStream text = Files.newInputStream(campaign)) {
            return new String(text.readNBytes(1 << 16), StandardCharsets.ISO_8859_1)
                    .contains(Language.USUAL.dialect().endings().get(0));
        } catch (IOException e) {
            return false;
        }
    }

    /** Waits for the GPUs to start, which has a deadline. The caller then closes the rig instead of this object. */
    Rig take(Blobs ofCampaign) throws IOException {
        blobs.complete(ofCampaign);
        try {
            return rig.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        blobs.cancel(false);
        opener.interrupt();
        rig.thenAccept(Rig::close).exceptionally(neverOpened -> null).join();
    }
}
