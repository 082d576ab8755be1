package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
import dev.warptune.worker.process.Parent;
import java.io.IOException;
import java.util.List;

/** A compiler's process. It says which compiler it found, then answers one request after another. */
@Internal
public final class CompilerMain {
    private CompilerMain() {}

    public interface Search {
        /** @throws IOException that says what is missing and how to get it */
        Tool find() throws IOException, InterruptedException;
    }

    public static void serve(Search search) throws IOException, InterruptedException {
        Parent parent = Parent.attach();
        Tool tool;
        try {
            tool = search.find();
        } catch (IOException missing) {
            parent.send(CompilerProtocol.texts(List.of(String.valueOf(missing.getMessage()))));
            return;
        }
        parent.send(tool.describe().encode());
        tool.warmUp();
        while (true) {
            parent.send(tool.compile(CompilerProtocol.Request.decode(parent.receive()))
                    .encode());
        }
    }
}
