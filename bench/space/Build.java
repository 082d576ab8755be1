import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.config.Config;
import dev.warptune.common.space.Space;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/** Times one space in a fresh JVM. Arguments: list or sample, a tiny T1 file that loads the classes, the T1 file. */
public final class Build {
    private static final int SAMPLES = 1_000;

    public static void main(String[] arguments) {
        boolean list = arguments[0].equals("list");
        variants(list, arguments[1]);

        com.sun.management.OperatingSystemMXBean system =
                (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long processor = system.getProcessCpuTime();
        long start = System.nanoTime();
        int variants = variants(list, arguments[2]);
        long wall = System.nanoTime() - start;
        System.out.println(variants + " " + wall / 1e9 + " " + (system.getProcessCpuTime() - processor) / 1e9);
    }

    private static int variants(boolean list, String file) {
        Space space = LocalCampaign.read(Path.of(file), List.of())
                .campaign()
                .instances()
                .get(0)
                .space();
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
}
