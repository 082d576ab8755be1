package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Workload;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadersTest {
    @TempDir
    Path folder;

    private Sample sample(String source, String options) {
        return Sample.in(folder.resolve("project")).beside("lookup.cu", source).with("[--use_fast_math]", options);
    }

    @Test
    void includesAreFollowedThroughBranchesCyclesAndOddSpelling() {
        Sample sample = sample(
                        "\uFEFF#include \"a.h\"\r\n#if 0\n  # /* c */ include\\\n \"sub dir/b.h\"\n#endif\n#include <cuda_fp16.h>\n",
                        "")
                .beside("a.h", "#include \"a.h\"\n#if __has_include(\"maybe.h\")\n#endif")
                .beside("maybe.h", "")
                .beside("sub dir/b.h", "#include\"c.h\"")
                .beside("sub dir/c.h", "#include \"../a.h\"")
                .beside("unrelated.h", "");
        Kernel before = sample.workload().kernel();

        assertThat(before.files()).containsOnlyKeys("lookup.cu", "a.h", "maybe.h", "sub dir/b.h", "sub dir/c.h");
        assertThat(sample.beside("unrelated.h", "edited").workload().kernel()).isEqualTo(before);
        assertThat(sample.beside("sub dir/c.h", "edited").workload().kernel()).isNotEqualTo(before);
    }

    @Test
    void headersPastTheLimitInAllAreRefused() {
        byte[] large = new byte[15 << 20];
        Sample sample = sample("#include HEADER", "-O3");
        for (int i = 0; i < 9; i++) {
            sample.beside(i + ".h", large);
        }

        assertThat(sample.refusal()).contains("128 MiB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-I \"my inc\"", "-I\"my inc\"", "-I'my inc'", "--include-path=\"my inc\""})
    void aStringOfOptionsIsNotSplitWithinQuotes(String include) {
        Kernel kernel = sample("#include <a.h>", include + " -DNOTE=\"a b\" -O3")
                .beside("my inc/a.h", "")
                .workload()
                .kernel();

        assertThat(kernel.includeFolders()).containsExactly("my inc");
        assertThat(kernel.options()).containsExactly("-DNOTE=\"a b\"", "-O3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[-Iinc, -O3]",
                "[-I, inc/, -O3]",
                "[-I inc, -O3]",
                "[--include-path=./inc, -O3]",
                "-O3 -I inc -Iabsent"
            })
    void includeFoldersAreSearchedAndTakenOutOfTheOptions(String options) {
        Kernel kernel = sample("#include <lib/a.h>", options)
                .beside("inc/lib/a.h", "")
                .workload()
                .kernel();

        assertThat(kernel.files()).containsOnlyKeys("lookup.cu", "inc/lib/a.h");
        assertThat(kernel.includeFolders()).containsExactly("inc");
        assertThat(kernel.options()).containsExactly("-O3");
    }

    @Test
    void theRootRisesAsFarAsPathsClimbAndNoFurther() {
        Sample sample = sample(
                        "#include \"../common/a.h\"", "[-include, pre.h, --pre-include=pre.h, -include, stdint.h]")
                .beside("../common/a.h", "")
                .beside("pre.h", "");
        Kernel kernel = sample.workload().kernel();

        assertThat(kernel.source()).isEqualTo("project/lookup.cu");
        assertThat(kernel.files()).containsOnlyKeys("project/lookup.cu", "project/pre.h", "common/a.h");
        assertThat(kernel.options())
                .containsExactly("-include", "project/pre.h", "--pre-include=project/pre.h", "-include", "stdint.h");
        assertThat(sample.read().submission().file()).isEqualTo("project/c.yaml");
    }

    @Test
    void aPathThatLeavesAFolderAndComesBackStillLeadsToItsFile() {
        Kernel kernel = sample("#include \"../project/a.h\"", "")
                .beside("a.h", "")
                .workload()
                .kernel();

        assertThat(kernel.files()).containsOnlyKeys("project/lookup.cu", "project/a.h");
    }

    @Test
    void whereTheCampaignFileLiesIsNoPartOfTheKernel() {
        Workload beside = sample("", "").workload();

        assertThat(Sample.in(folder.resolve("campaigns/a"))
                        .with("lookup.cu", "../../project/lookup.cu")
                        .with("[--use_fast_math]", "")
                        .workload())
                .isEqualTo(beside);
    }

    @Test
    void aComputedIncludeTakesEveryHeaderThatItCouldName() {
        Kernel kernel = sample(
                        "#define TABLE \"data/t.txt\"\n#include TABLE\n#include STRING(impl/PLACEMENT.h)\n",
                        "[-DOTHER=\"more/x.h\"]")
                .beside("data/t.txt", "")
                .beside("impl/shared.h", "#include \"deep/d.h\"")
                .beside("impl/deep/d.h", "")
                .beside("more/x.h", "")
                .beside("near.cuh", "")
                .beside("notes.txt", "")
                .beside("elsewhere/far.h", "")
                .workload()
                .kernel();

        assertThat(kernel.files())
                .containsOnlyKeys("lookup.cu", "data/t.txt", "impl/shared.h", "impl/deep/d.h", "more/x.h", "near.cuh");
    }

    @Test
    void anAbsoluteIncludeFolderTravelsWithoutMakingTheRootAbsolute() {
        Kernel kernel = sample("#include <a.h>", "[-I" + folder + "/library]")
                .beside("../library/a.h", "#include \"b.h\"")
                .beside("../library/b.h", "")
                .workload()
                .kernel();
        String library = "_absolute_" + folder + "/library";

        assertThat(kernel.includeFolders()).containsExactly(library);
        assertThat(kernel.files()).containsOnlyKeys("lookup.cu", library + "/a.h", library + "/b.h");
    }
}
