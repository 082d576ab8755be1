package dev.warptune.worker.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.content.Hash;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlobFolderTest {
    @TempDir
    Path scratch;

    private Duration now = Duration.ZERO;

    @Test
    void aFileUnusedForFiveMinutesGoesUnlessARunningJobHasItOrItIsOurOwn() throws Exception {
        byte[] content = {1};
        BlobFolder folder = new BlobFolder(hash -> new ByteArrayInputStream(content), scratch, () -> now.toNanos());
        Path own = folder.fetch(folder.add(new byte[] {2}));
        BlobFolder.Lease longJob = folder.lease();
        Path input = folder.fetch(Hash.of(content));

        now = Duration.ofHours(1);
        folder.lease().close();
        assertThat(input).exists();
        folder.fetch(Hash.of(content));
        longJob.close();

        now = now.plusMinutes(4);
        folder.lease().close();
        assertThat(input).exists();

        now = now.plusMinutes(2);
        folder.lease().close();
        assertThat(input).doesNotExist();
        assertThat(own).exists();
        assertThat(folder.fetch(Hash.of(content))).hasBinaryContent(content);
    }
}
