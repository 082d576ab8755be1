package dev.warptune.worker.compile;

import dev.warptune.worker.runner.DeviceFault;
import java.util.List;
import java.util.Optional;

/** Words requests for one language's compiler, and reads its answers. */
interface Compiler {
    Compiled compile(CompileUnit unit, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException;

    /** Empty when the units must be compiled one by one after all, as when one of them has an error. */
    default Optional<List<Compiled>> compileTogether(List<CompileUnit> units, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException {
        return Optional.empty();
    }
}
