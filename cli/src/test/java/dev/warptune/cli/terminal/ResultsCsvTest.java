package dev.warptune.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.query.ResultRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ResultsCsvTest {
    private static ResultRow row(Map<String, Value> config, String message) {
        return new ResultRow(
                "GPU",
                "sm_90",
                Config.EMPTY,
                new Config(new TreeMap<>(config)),
                Status.CRASHED,
                null,
                message,
                false,
                false,
                null,
                "",
                null,
                null,
                null);
    }

    @Test
    void metricsComeLastAndNoHeadingBecomesAFormula() throws IOException {
        Config config = new Config(Map.of("=A1", new Value.Int(1)));
        ResultRow row = new ResultRow(
                "GPU",
                "sm_90",
                Config.EMPTY,
                config,
                Status.PASSED,
                2.0,
                null,
                false,
                false,
                null,
                "",
                null,
                null,
                null,
                new TreeMap<>(Map.of("GB/s", 3.5, "occupancy", 0.5)));
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        ResultsCsv.write(rows -> rows.accept(row), out);

        assertThat(out.toString(StandardCharsets.UTF_8))
                .startsWith("device,arch,\"'=A1\",status,")
                .contains(",message,GB/s,metric.occupancy\n")
                .endsWith(",3.5,0.5\n");
    }

    @Test
    void textNeverBecomesAFormulaNumbersStayNumbersAndNoTwoColumnsShareAName() throws IOException {
        List<ResultRow> rows = List.of(
                row(Map.of("A", new Value.Int(-1), "status", new Value.Word("-x")), "=SUM(1,2)"),
                row(Map.of("B", new Value.Real(0.5)), "a \"b\"\nc"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ResultsCsv.write(rows::forEach, out);
        assertThat(out.toString(StandardCharsets.UTF_8)).isEqualTo("""
                device,arch,A,config.status,B,status,time_us,finalist,replayed,imported_from,registers,spill_bytes,shared_bytes,occupancy,message
                GPU,sm_90,-1,"'-x",,crashed,,false,false,,,,,,"'=SUM(1,2)"
                GPU,sm_90,,,0.5,crashed,,false,false,,,,,,"a ""b""
                c"
                """);
    }
}
