package dev.warptune.common.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.problem.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpaceTest {
    private record Rule(String text, Predicate<int[]> holds) {}

    @Test
    void anIndexIsMixedRadixWithTheLastParameterFastest() {
        Space space = Spaces.of(3, 10, "A != 9");

        assertThat(space.config(472)).hasToString("A=4,B=7,C=2");
        assertThat(space.indexOf(space.config(472))).hasValue(472);
        assertThat(space.indexOf(space.config(900))).isEmpty();
        assertThat(space.indexOf(new Config(Map.of("A", new Value.Int(4))))).isEmpty();
        assertThat(LongStream.of(-1, 0, 899, 900, 1000).filter(space::contains)).containsExactly(0L, 899L);
    }

    @Test
    void randomSpacesCountWalkAndShuffleAsPlainLoopsDo() {
        Random random = new Random(3);
        int sparse = 0;
        for (int round = 0; round < 150; round++) {
            List<Rule> rules =
                    Stream.generate(() -> rule(random)).limit(random.nextInt(6)).toList();
            String[] texts = rules.stream().map(Rule::text).toArray(String[]::new);
            List<Long> expected = LongStream.range(0, 15_625)
                    .filter(index ->
                            rules.stream().allMatch(rule -> rule.holds().test(digits(index))))
                    .boxed()
                    .toList();
            if (expected.isEmpty()) {
                assertThatThrownBy(() -> Spaces.of(6, 5, texts)).hasMessageContaining("leaves no variant");
                continue;
            }
            Space space = Spaces.of(6, 5, texts);
            String shown = Arrays.toString(texts);
            assertThat(space.count()).as(shown).isEqualTo(expected.size());
            assertThat(Spaces.list(space.all())).as(shown).isEqualTo(expected);
            assertThat(Spaces.list(space.shuffled(round)).stream().sorted().toList())
                    .as(shown)
                    .isEqualTo(expected);
            sparse += expected.size() < 300 ? 1 : 0;
        }
        assertThat(sparse).isGreaterThan(15);
    }

    private static int[] digits(long index) {
        return Long.toString(15_625 + index, 5)
                .substring(1)
                .chars()
                .map(c -> c - '0')
                .toArray();
    }

    private static Rule rule(Random random) {
        int a = random.nextInt(6);
        int b = random.nextInt(6);
        int c = random.nextInt(6);
        int d = random.nextInt(6);
        Rule rule = switch (random.nextInt(7)) {
            case 0 -> new Rule("a == b", v -> v[a] == v[b]);
            case 1 -> new Rule("a <= b < c", v -> v[a] <= v[b] && v[b] < v[c]);
            case 2 -> new Rule("a * b + c + d == n", v -> v[a] * v[b] + v[c] + v[d] == 12);
            case 3 -> new Rule("a != 0 and b // a + c > d", v -> v[a] != 0 && v[b] / v[a] + v[c] > v[d]);
            case 4 ->
                new Rule("c == 0 or a == 0 or b % a + d > 2", v -> v[c] == 0 || v[a] == 0 || v[b] % v[a] + v[d] > 2);
            case 5 ->
                new Rule("sum(a + b + i for i in range(c)) < 9", v -> (v[a] + v[b]) * v[c] + v[c] * (v[c] - 1) / 2 < 9);
            default -> new Rule("c in [a] + [b]", v -> v[c] == v[a] || v[c] == v[b]);
        };
        int[] chosen = {a, b, c, d};
        return new Rule(
                Pattern.compile("\\b[a-d]\\b")
                        .matcher(rule.text())
                        .replaceAll(name -> Spaces.name(chosen[name.group().charAt(0) - 'a'])),
                rule.holds());
    }

    @Test
    void anEarlierConstraintGuardsALaterOneThatIsDecidedFirst() {
        Space space = Spaces.of(2, 5, "A * (B + 1) != 0", "n % A == 0");

        assertThat(space.count()).isEqualTo(4 * 5);
        assertThat(space.all().nextLong()).isEqualTo(5);
        assertThat(space.contains(0)).isFalse();
    }

    @Test
    void aConstraintThatFailsUnguardedIsAMistake() {
        assertThatThrownBy(() -> Spaces.of(12, 10, "A > 0 or L != 3", "n % (L - 3) == 0"))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("line 2: constraint 'n % (L - 3) == 0' cannot be evaluated at A=1,B=0")
                .hasMessageEndingWith("L=3 for n=12: division by zero");
    }

    @Test
    void anEmptySpaceNamesTheConstraintThatEmptiesIt() {
        assertThatThrownBy(() -> Spaces.of(12, 10, "A < L", "B > 0", "L <= A", "C > 0"))
                .hasMessage("line 3: constraint 'L <= A' leaves no variant for n=12: it is false for every combination"
                        + " that the constraints before it allow");
        assertThatThrownBy(() -> Spaces.of(12, 10, "A < L", "n > 100"))
                .hasMessageStartingWith("line 2")
                .hasMessageEndingWith("combination");
    }

    @Test
    void aTrillionCombinationsAreCountedAndSampledWithoutBeingListed() {
        Space space = Spaces.of(12, 10, "A < B", "K != L");

        assertThat(space.combinations()).isEqualTo(1_000_000_000_000L);
        assertThat(space.countIfCheap()).hasValue(45L * 90 * 100_000_000);
        assertThat(space.all().nextLong()).isEqualTo(10_000_000_001L);
        assertThat(Spaces.take(space.shuffled(1), 1000)).doesNotHaveDuplicates().allMatch(space::contains);
    }

    @Test
    void aChainThatKeepsFiveInATrillionIsCountedAndSampled() {
        Space space = Spaces.of(18, 10, Spaces.joined(18, " <= "));

        // Multisets of 18 from 10: 27 choose 9.
        assertThat(space.countIfCheap()).hasValue(4_686_825);
        assertThat(Spaces.take(space.shuffled(1), 1000))
                .hasSize(1000)
                .doesNotHaveDuplicates()
                .allMatch(space::contains);
    }

    @Test
    void oneSumOverEveryParameterIsCountedAndSampled() {
        Space space = Spaces.of(12, 10, Spaces.joined(12, " + ") + " == 105");

        // Three missing from the largest sum, shared among twelve: 14 choose 3.
        assertThat(space.countIfCheap()).hasValue(364);
        assertThat(space.all().nextLong()).isEqualTo(699_999_999_999L);
        assertThat(Spaces.list(space.shuffled(1)))
                .hasSize(364)
                .containsExactlyInAnyOrderElementsOf(Spaces.list(space.all()));
    }

    @Test
    void aSumIsCountedWhateverItsOrder() {
        Space space = Spaces.of(12, 10, "L + A + K + B + J + C + I + D + H + E + G + F <= 3");

        // Up to three shared among twelve: 15 choose 3.
        assertThat(space.countIfCheap()).hasValue(455);
        assertThat(Spaces.list(space.shuffled(1))).hasSize(455).doesNotHaveDuplicates();
    }

    @Test
    void aSpaceTooTangledToCountStillHasAFirstVariantAndAShuffle() {
        Space space = Spaces.of(12, 10, "min(" + Spaces.joined(12, ", ") + ") >= 4");

        assertThat(space.countIfCheap()).isEmpty();
        assertThat(space.first(Config.EMPTY, index -> true).stream())
                .singleElement()
                .matches(space::contains);
        assertThat(Spaces.take(space.shuffled(1), 50)).hasSize(50).allMatch(space::contains);
    }

    @Test
    void combinationsBeyondALongAreRefusedAndThoseJustWithinAreShuffled() {
        Space largest = Spaces.of(11, 52);

        assertThat(Spaces.take(largest.shuffled(1), 100)).hasSize(100).allMatch(largest::contains);
        assertThatThrownBy(() -> Spaces.of(19, 10)).isInstanceOf(Problem.class).hasMessageContaining("2**63 - 1");
    }

    @Test
    void aSeedFixesTheOrderAndEveryVariantIsAsLikelyToComeFirst() {
        for (Space space : List.of(Spaces.of(1, 10), Spaces.of(4, 10, "A == B == C == D"))) {
            Map<Long, Long> firsts = LongStream.range(0, 2_000)
                    .mapToObj(seed -> space.shuffled(seed).nextLong())
                    .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));

            // 200 each, with a standard deviation of 13.
            assertThat(firsts.values()).hasSize(10).allMatch(count -> Math.abs(count - 200) < 50);
            assertThat(Spaces.list(space.shuffled(5)))
                    .isEqualTo(Spaces.list(space.shuffled(5)))
                    .isNotEqualTo(Spaces.list(space.shuffled(6)));
        }
    }
}
