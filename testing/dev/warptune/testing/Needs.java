package dev.warptune.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a test where one of these is missing, and names it. In CI nothing is skipped, so the test fails there. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(Needs.Condition.class)
public @interface Needs {
    Prerequisite[] value();

    final class Condition implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            return context.getElement().map(test -> test.getAnnotation(Needs.class)).stream()
                    .flatMap(needs -> Stream.of(needs.value()))
                    .filter(needed -> !"true".equals(System.getenv("CI")) && !needed.present())
                    .findFirst()
                    .map(missing -> ConditionEvaluationResult.disabled(missing.lack()))
                    .orElse(ConditionEvaluationResult.enabled("nothing is missing"));
        }
    }
}
