package dev.warptune.worker.replay;

import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Status;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.runner.RunnerContract;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("NullAway.Init")
class ReplayRunnerTest extends RunnerContract {
    private Sample sample;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        sample = Sample.write(folder, "f.c", "", "function: f\nparameters: {P: [1, 2, 3]}\narguments: []");
        Path recording = Files.writeString(folder.resolve("A100.json"), """
                {"device_name": "A100", "kernel_name": "f", "tune_params_keys": ["P"], "cache": {
                  "1": {"P": 1, "time": 2.5}, "2": {"P": 2, "time": "CompilationFailedConfig"}, "3": {"P": 3, "time": 1.5}}}""");
        devices = new ReplayBackend()
                .open(List.of("replay:" + recording), Duration.ZERO, Optional.empty(), sample.blobs(), folder);
    }

    @Override
    protected Job job() {
        return sample.job(Job.Purpose.SCREEN);
    }

    @Override
    protected Status expected(Job.Entry entry) {
        return Sample.lastValue(entry).equals("2") ? Status.COMPILE_ERROR : Status.PASSED;
    }
}
