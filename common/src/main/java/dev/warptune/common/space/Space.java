package dev.warptune.common.space;

import dev.warptune.common.config.Config;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.problem.Problem;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The combinations of parameter values at which every constraint is true. Each combination, valid or not, has an index
 * below {@link #combinations}. A space is safe to share between threads; its iterators are not.
 */
public final class Space {
    private static final int MAX_GUESSES = 100_000;

    private final Grid grid;
    private final List<Constraint> constraints;
    private final List<Check> checks;
    private final AssignmentOrder ascending;
    private volatile @Nullable Count cheapCount;

    private record Count(OptionalLong value) {}

    private Space(Grid grid, List<Constraint> constraints) {
        this.grid = grid;
        this.constraints = List.copyOf(constraints);
        this.checks = Check.of(constraints, grid.width());
        this.ascending = AssignmentOrder.ascending(grid, checks);
    }

    /**
     * Refuses constraints that leave no variant, or that cannot be evaluated at a combination that the others allow.
     * The search for these is bounded. Nothing throws later: a faulty combination that it missed is not in the space.
     *
     * @param place where the parameters are written, to start a message
     * @param parameters at least one
     */
    public static Space of(String place, List<Parameter> parameters, List<Constraint> constraints, Config size) {
        Grid grid;
        try {
            grid = new Grid(parameters, size);
        } catch (ArithmeticException e) {
            throw Problem.badInput(place + ": the parameters have more combinations than the limit of 2**63 - 1;"
                    + " fix some of them at one value");
        }
        ConstraintAudit audit = new ConstraintAudit(grid, constraints);
        audit.requireEvaluable();
        audit.requireVariants();
        return new Space(grid, constraints);
    }

    public List<Parameter> parameters() {
        return grid.parameters();
    }

    /** The number of combinations, ignoring the constraints. */
    public long combinations() {
        return grid.combinations();
    }

    /** The number of variants. With one constraint over very many combinations, this is as slow as listing them. */
    public long count() {
        return countIfCheap().orElseGet(() -> countWithin(Long.MAX_VALUE).orElseThrow());
    }

    /** Empty where counting takes more than about 0.2 s. The bound is in steps, so every machine agrees. */
    public OptionalLong countIfCheap() {
        Count known = cheapCount;
        if (known == null) {
            known = new Count(countWithin(Cursor.CHEAP_STEPS));
            cheapCount = known;
        }
        return known.value();
    }

    private OptionalLong countWithin(long steps) {
        long stepsLeft = steps;
        long product = 1;
        for (AssignmentOrder group : AssignmentOrder.independent(grid, checks)) {
            CombinationCounter tally = new CombinationCounter(group, stepsLeft);
            if (tally.count().isEmpty()) {
                return OptionalLong.empty();
            }
            product *= tally.count().getAsLong();
            stepsLeft -= tally.steps();
        }
        return OptionalLong.of(product);
    }

    /** The index is read in mixed radix, with the last parameter fastest. */
    public Config config(long index) {
        return grid.config(index);
    }

    /** The position, in the parameter's list of values, of its value at this index. */
    public int digit(long index, int parameter) {
        return grid.digit(index, parameter);
    }

    /** The index of the combination that differs in just this parameter. It may be outside the constraints. */
    public long withDigit(long index, int parameter, int digit) {
        return index + (digit - grid.digit(index, parameter)) * grid.stride(parameter);
    }

    /** The values at an index and then the sizes, for expressions compiled as the constraints are. */
    public Bindings bindings(long index) {
        return grid.bindings(Objects.checkIndex(index, grid.combinations()));
    }

    public boolean contains(long index) {
        return index >= 0 && index < grid.combinations() && Check.allPass(checks, grid.bindings(index));
    }

    /** Whether the constraints hold, even at values that the parameters do not list. */
    public boolean allows(Bindings values) {
        return Check.allPass(checks, values);
    }

    /** Empty unless the config is a variant of this space: complete, and within the constraints. */
    public OptionalLong indexOf(Config config) {
        OptionalLong index = combination(config);
        return index.isPresent() && contains(index.getAsLong()) ? index : OptionalLong.empty();
    }

    /** The first constraint that rules out a complete config. */
    public Optional<Constraint> violatedBy(Config config) {
        return combination(config).stream()
                .mapToObj(grid::bindings)
                .flatMap(at -> constraints.stream()
                        .filter(constraint -> !Check.allPass(Check.of(List.of(constraint), grid.width()), at)))
                .findFirst();
    }

    private OptionalLong combination(Config config) {
        Optional<int[]> digits = grid.digits(config);
        return digits.isPresent() && config.values().size() == grid.width()
                ? OptionalLong.of(pin(0, digits.get()))
                : OptionalLong.empty();
    }

    /** The valid indices, ascending. */
    public PrimitiveIterator.OfLong all() {
        return new AscendingIndices(ascending, AscendingIndices.unpinned(grid), Long.MAX_VALUE);
    }

    /** Every valid index once, in an order that the seed decides. */
    public PrimitiveIterator.OfLong shuffled(long seed) {
        return new ShuffledIndices(grid, checks, seed);
    }

    /**
     * The first variant that has the given values and is wanted. If an ascending search finds none soon, seeded random
     * combinations are tried. The work is bounded, so empty does not prove that there is none.
     */
    public OptionalLong first(Config partial, LongPredicate wanted) {
        Optional<int[]> pinned = grid.digits(partial);
        if (pinned.isEmpty()) {
            return OptionalLong.empty();
        }
        AscendingIndices walk = new AscendingIndices(ascending, pinned.get(), Cursor.CHEAP_STEPS);
        for (int i = 0; i < MAX_GUESSES && walk.steps() < Cursor.CHEAP_STEPS && walk.hasNext(); i++) {
            long index = walk.nextLong();
            if (wanted.test(index)) {
                return OptionalLong.of(index);
            }
        }
        long guesses = walk.complete() ? 0 : Math.min(MAX_GUESSES, grid.combinations());
        Permutation order = new Permutation(grid.combinations(), 0);
        Bindings bindings = grid.bindings(0);
        for (int i = 0; i < guesses && bindings.steps() < Cursor.CHEAP_STEPS; i++) {
            long index = pin(order.at(i), pinned.get());
            grid.bind(index, bindings);
            if (Check.allPass(checks, bindings) && wanted.test(index)) {
                return OptionalLong.of(index);
            }
        }
        return OptionalLong.empty();
    }

    /** The index with some of its digits replaced. */
    private long pin(long index, int[] digits) {
        long pinned = index;
        for (int p = 0; p < digits.length; p++) {
            pinned += digits[p] < 0 ? 0 : (digits[p] - grid.digit(index, p)) * grid.stride(p);
        }
        return pinned;
    }
}
