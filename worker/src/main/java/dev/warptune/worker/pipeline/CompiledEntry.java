package dev.warptune.worker.pipeline;

import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Image;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.measure.Request;
import java.nio.charset.StandardCharsets;

/** A job's entry whose code is ready.
 *
 * @param code the same for two entries that are sure to run alike
 */
public record CompiledEntry(long index, Hash code, Request.Candidate candidate, Image image) {
    static CompiledEntry of(long index, Variant variant, Compiled.Binary binary, Workload workload) {
        String program = binary.code() + " " + variant.launch().grid() + ","
                + variant.launch().block() + "," + variant.launch().sharedBytes() + " " + variant.scalars()
                + (variant.launch().plain()
                        ? ""
                        : " " + Hash.ofValues(variant.launch()).hex());
        Hash code = Hash.of(program.getBytes(StandardCharsets.UTF_8));
        return new CompiledEntry(
                index,
                code,
                new Request.Candidate(
                        Program.of(binary, workload),
                        variant.launch(),
                        variant.scalars(),
                        variant.launch().deferred() == null ? code : binary.code()),
                binary.image());
    }
}
