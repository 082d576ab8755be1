package dev.warptune.cli;

import dev.warptune.cli.command.Commands;
import dev.warptune.cli.command.Context;
import dev.warptune.cli.local.Signals;
import dev.warptune.cli.terminal.Client;
import dev.warptune.cli.terminal.Terminal;
import dev.warptune.common.problem.FileFailure;
import dev.warptune.common.problem.Problem;
import dev.warptune.worker.process.Halt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;

public final class Main {
    private Main() {}

    /** Halts the JVM, since a clean stop of the embedded broker takes seconds and saves nothing that is needed. */
    public static void main(String[] arguments) {
        // Libraries change case by the default locale: in a Turkish one, Kafka looks for CLASSİC and cannot start.
        Locale.setDefault(Locale.ROOT);
        Client.stopWhenGone(Signals.INTERRUPTED);
        Terminal terminal = Terminal.ofProcess();
        int status = run(terminal, arguments);
        terminal.flush();
        Halt.now(status);
    }

    private static int run(Terminal terminal, String[] arguments) {
        Context context = new Context(terminal);
        CommandLine line = Commands.forArguments(context, List.of(arguments))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, typed) -> {
                    terminal.error(String.valueOf(mistake.getMessage()));
                    CommandLine.UnmatchedArgumentException.printSuggestions(
                            mistake, mistake.getCommandLine().getErr());
                    terminal.note(
                            "See: " + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help");
                    return Problem.Kind.BAD_INPUT.exitStatus();
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> explain(context, failure))
                .setExecutionStrategy(parsed -> {
                    Logging.configure(context.debug());
                    return new CommandLine.RunLast().execute(parsed);
                });
        try {
            return line.execute(arguments);
        } catch (VirtualMachineError | LinkageError e) {
            return explain(context, e);
        }
    }

    private static int explain(Context context, Throwable failure) {
        if (context.debug()) {
            failure.printStackTrace();
        }
        if (failure instanceof Problem problem) {
            context.terminal().error(problem.getMessage());
            return problem.kind().exitStatus();
        }
        if (failure instanceof OutOfMemoryError) {
            context.terminal()
                    .error("out of memory (" + failure.getMessage()
                            + "); allow more with, say, WARPTUNE_JAVA_OPTS=-Xmx8g");
            return Problem.Kind.ENVIRONMENT.exitStatus();
        }
        Throwable cause = failure instanceof UncheckedIOException unchecked ? unchecked.getCause() : failure;
        String words = cause instanceof IOException ofFile ? FileFailure.words(ofFile) : failure.toString();
        context.terminal().error(words + (context.debug() ? "" : " (--debug shows where)"));
        return Problem.Kind.ENVIRONMENT.exitStatus();
    }
}
