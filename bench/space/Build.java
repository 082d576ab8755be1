import com.fasterxml.jackson.databind.JsonNode;
import com.sun.management.OperatingSystemMXBean;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.json.Json;
import dev.warptune.common.space.Constraint;
import dev.warptune.common.space.Parameter;
import dev.warptune.common.space.Space;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/** Times one space in a fresh JVM. Arguments: list or sample, a tiny T1 file that loads the classes, the T1 file. */
public final class Build {
    private static final int SAMPLES = 1_000;

    public static void main(String[] arguments) throws Exception {
        boolean list = arguments[0].equals("list");
        variants(list, Json.mapper().readTree(new File(arguments[1])));
        JsonNode problem = Json.mapper().readTree(new File(arguments[2]));

        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long processor = system.getProcessCpuTime();
        long start = System.nanoTime();
        int variants = variants(list, problem);
        long wall = System.nanoTime() - start;
        long used = system.getProcessCpuTime() - processor;
        System.out.println(variants + " " + wall / 1e9 + " " + used / 1e9);
    }

    private static int variants(boolean list, JsonNode problem) throws ExpressionException {
        Space space = space(problem.path("ConfigurationSpace"));
        if (list) {
            LongStream.Builder all = LongStream.builder();
            space.all().forEachRemaining(all);
            return all.build().toArray().length;
        }
        List<Config> sample = new ArrayList<>();
        for (PrimitiveIterator.OfLong order = space.shuffled(1); order.hasNext() && sample.size() < SAMPLES; ) {
            sample.add(space.config(order.nextLong()));
        }
        return sample.size();
    }

    private static Space space(JsonNode written) throws ExpressionException {
        List<String> names = written.path("TuningParameters").findValuesAsText("Name");
        List<Parameter> parameters = new ArrayList<>();
        for (String text : written.findValuesAsText("Values")) {
            List<Value> values = new ArrayList<>();
            for (Datum value : ((Datum.Sequence) Expression.compile(text, List.of()).evaluate(new Bindings(0))).items()) {
                values.add(new Value.Int(((Datum.Int) value).value()));
            }
            parameters.add(new Parameter(names.get(parameters.size()), values));
        }
        List<Constraint> constraints = new ArrayList<>();
        for (String text : written.findValuesAsText("Expression")) {
            constraints.add(new Constraint("T1", Expression.compile(text, names)));
        }
        return Space.of("T1", parameters, constraints, Config.EMPTY);
    }
}
