package dev.warptune.worker.pipeline;

import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Invocation;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Image;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.measure.Request;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** A job's entry whose code is ready.
 *
 * @param code the same for two entries that are sure to run alike
 */
public record CompiledEntry(long index, Hash code, Request.Candidate candidate, Image image) {
    static CompiledEntry of(long index, Kernel kernel, Variant variant, Compiled.Binary binary, Workload workload) {
        String program = binary.code() + " " + variant.launch().grid() + ","
                + variant.launch().block() + "," + variant.launch().sharedBytes() + " " + variant.scalars()
                + (variant.launch().plain()
                        ? ""
                        : " " + Hash.ofValues(variant.launch()).hex());
        Invocation invocation = Invocation.of(kernel, variant);
        Hash code = variant.steps().isEmpty()
                ? Hash.of(program.getBytes(StandardCharsets.UTF_8))
                : Hash.ofValues(
                        binary.code(),
                        invocation.launches(),
                        invocation.callees().stream()
                                .map(Invocation.Callee::arguments)
                                .toList());
        List<Program> programs = IntStream.range(0, invocation.callees().size())
                .mapToObj(i -> Program.of(
                        binary.functions().get(i),
                        workload,
                        invocation.callees().get(i).formals(workload),
                        kernel.host()))
                .toList();
        return new CompiledEntry(
                index,
                code,
                new Request.Candidate(
                        programs,
                        invocation,
                        invocation.deferred() && variant.steps().isEmpty() ? binary.code() : code),
                binary.image());
    }
}
