package dev.warptune.common.content;

import java.io.IOException;
import java.io.InputStream;

/** Where sources and input files come from: a campaign's folder, the store, or a coordinator over the network. */
@FunctionalInterface
public interface Blobs {
    InputStream open(Hash content) throws IOException;
}
