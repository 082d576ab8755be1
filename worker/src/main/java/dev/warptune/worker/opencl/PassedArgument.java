package dev.warptune.worker.opencl;

import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Formal;
import dev.warptune.common.workload.Struct;
import java.util.Optional;

/**
 * What a compile must know of one of a campaign's arguments.
 *
 * @param type of a scalar; otherwise {@link #ARRAY}, {@link #STRUCT} or {@link #STRUCT_WITH_ARRAY}
 */
record PassedArgument(String name, String type, int bytes, boolean floating) {
    private static final String ARRAY = "an array";
    private static final String STRUCT = "a struct or vector";
    private static final String STRUCT_WITH_ARRAY = "a struct that points to an array";

    static PassedArgument of(Formal formal) {
        Struct struct = formal.struct();
        Argument first = formal.arguments().get(0);
        boolean scalars = formal.arguments().stream().allMatch(Argument.Scalar.class::isInstance);
        return struct == null
                ? new PassedArgument(
                        first.name(),
                        scalars ? first.type().toString() : ARRAY,
                        formal.bytes(),
                        first.type().floating())
                : new PassedArgument(struct.name(), scalars ? STRUCT : STRUCT_WITH_ARRAY, formal.bytes(), false);
    }

    static PassedArgument decode(String line) {
        String[] fields = line.split("\t", 4);
        return new PassedArgument(fields[0], fields[1], Integer.parseInt(fields[2]), Boolean.parseBoolean(fields[3]));
    }

    String encode() {
        return name + "\t" + type + "\t" + bytes + "\t" + floating;
    }

    /** @param place names the parameter in a message */
    Optional<String> misfit(KernelParameter parameter, String place) {
        String given = "argument " + name + " is " + type + ", ";
        String wanted = given + "but " + place + " is " + parameter.type();
        if (type.equals(STRUCT_WITH_ARRAY)) {
            return Optional.of(given + "which OpenCL cannot pass; make the array an argument of its own");
        } else if (parameter.kind() == KernelParameter.Kind.OPAQUE) {
            return Optional.of(wanted + ", and a campaign passes only arrays, numbers and structs");
        } else if (type.equals(ARRAY) || parameter.kind().isArray()) {
            return type.equals(ARRAY) && parameter.kind().isArray() ? Optional.empty() : Optional.of(wanted);
        }
        return parameter
                .builtIn()
                .filter(builtIn -> builtIn.bytes() != bytes
                        || (!type.equals(STRUCT) && builtIn.element().floating() != floating))
                .map(builtIn -> wanted
                        + (builtIn.bytes() == bytes ? "" : ", which has " + builtIn.bytes() + " bytes, not " + bytes));
    }
}
