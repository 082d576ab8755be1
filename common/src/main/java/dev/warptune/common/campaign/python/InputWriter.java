package dev.warptune.common.campaign.python;

import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Argument;
import java.io.IOException;
import java.io.OutputStream;

/** Makes on the host the elements that a device would be given. */
public interface InputWriter {
    InputWriter NONE = (array, salt, to) -> {
        throw Problem.environment("this program cannot give random inputs to a Python reference; the command line can");
    };

    /** The array's fill is not a file. */
    void write(Argument.Array array, long salt, OutputStream to) throws IOException;
}
