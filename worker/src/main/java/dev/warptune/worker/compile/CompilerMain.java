package dev.warptune.worker.compile;

import dev.warptune.worker.process.Parent;
import java.io.IOException;
import java.util.List;

/** A compiler's process. It says which compiler it found, then answers one request after another. */
final class CompilerMain {
    private CompilerMain() {}

    /** @param arguments the language */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Parent parent = Parent.attach();
        Tool tool;
        try {
            tool = arguments[0].equals("CUDA") ? Nvrtc.load() : SystemCc.find();
        } catch (IOException missing) {
            parent.send(CompilerProtocol.texts(List.of(String.valueOf(missing.getMessage()))));
            return;
        }
        parent.send(tool.describe().encode());
        tool.warmUp();
        while (true) {
            CompilerProtocol.Request request = CompilerProtocol.Request.decode(parent.receive());
            parent.send((request.nvcc().isEmpty() ? tool.compile(request) : Nvcc.compile(request)).encode());
        }
    }
}
