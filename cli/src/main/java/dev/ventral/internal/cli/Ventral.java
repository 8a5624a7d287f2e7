package dev.ventral.internal.cli;

import dev.ventral.internal.cli.command.ArchiveClassesCommand;
import dev.ventral.internal.cli.command.DemoCommand;
import dev.ventral.internal.cli.command.DownloadCommand;
import dev.ventral.internal.cli.command.EnginesCommand;
import dev.ventral.internal.cli.command.EvaluateCommand;
import dev.ventral.internal.cli.command.ExtractCommand;
import dev.ventral.internal.cli.command.FlagConverters;
import dev.ventral.internal.cli.command.InspectCommand;
import dev.ventral.internal.cli.command.KsvdCommand;
import dev.ventral.internal.cli.command.LearnCommand;
import dev.ventral.internal.cli.command.OmpCommand;
import dev.ventral.internal.cli.command.PredictCommand;
import dev.ventral.internal.cli.command.PresetsCommand;
import dev.ventral.internal.cli.command.ReproduceCommand;
import dev.ventral.internal.cli.command.ScanCommand;
import dev.ventral.internal.cli.command.Subcommand;
import dev.ventral.internal.cli.command.TrainCommand;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Failure;
import dev.ventral.internal.cli.terminal.LogLines;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The root command: parses a command line, runs it, and turns failures into an exit status. */
@Command(
    name = "ventral",
    description = "Image features and labels with no pretrained weights.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nStart with 'ventral demo'. 'ventral COMMAND --help' shows a command's options.")
class Ventral {
  /** The root with every command, from which the completion script is also made. */
  @Command(
      subcommands = {
        DemoCommand.class,
        EnginesCommand.class,
        PresetsCommand.class,
        ScanCommand.class,
        TrainCommand.class,
        LearnCommand.class,
        ExtractCommand.class,
        PredictCommand.class,
        EvaluateCommand.class,
        InspectCommand.class,
        OmpCommand.class,
        KsvdCommand.class,
        ReproduceCommand.class,
        DownloadCommand.class,
        ArchiveClassesCommand.class
      })
  static final class WithCommands extends Ventral {}

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 102,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      order = 101,
      description = "Show stack traces and debugging messages.")
  boolean verbose;

  /** Runs a command line and returns its exit status. */
  static int run(Console console, String... args) {
    Ventral root = new Ventral();
    try {
      ParseResult parsed = root.parse(withHelpAsFlag(args));
      try (LogLines log = new LogLines(console, root.verbose)) {
        execute(parsed, console);
      }
      return 0;
    } catch (ParameterException e) {
      return Failure.reportUsage(e, console);
    } catch (IOException | RuntimeException | Error e) {
      return Failure.report(e, root.verbose, console);
    }
  }

  /** Reads {@code help train} as {@code train --help}. */
  private static String[] withHelpAsFlag(String[] args) {
    return args.length > 0 && args[0].equals("help")
        ? Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new)
        : args;
  }

  /** Reading a command's flags is slow, so a line that starts with a command gets only that one. */
  private static List<Class<?>> commandsFor(String[] args) {
    List<Class<?>> all = List.of(WithCommands.class.getAnnotation(Command.class).subcommands());
    List<Class<?>> named =
        all.stream()
            .filter(
                type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    return named.isEmpty() ? all : named;
  }

  private ParseResult parse(String[] args) {
    CommandLine parser = new CommandLine(this);
    commandsFor(args).forEach(parser::addSubcommand);
    parser.setExpandAtFiles(false).setUsageHelpWidth(100).setUsageHelpLongOptionsMaxWidth(32);

    FlagConverters.register(parser);
    parser
        .getCommandSpec()
        .version(
            "ventral %s on Java %s"
                .formatted(
                    Objects.requireNonNullElse(
                        Ventral.class.getPackage().getImplementationVersion(), "(unpackaged)"),
                    Runtime.version()));
    return parser.parseArgs(args);
  }

  private static void execute(ParseResult parsed, Console console) throws IOException {
    StringWriter help = new StringWriter();
    CommandLine parser = parsed.commandSpec().commandLine();
    parser.setOut(new PrintWriter(help)).setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF));
    if (CommandLine.printHelpIfRequested(parsed)) {
      console.print(help.toString());
    } else if (parsed.hasSubcommand()) {
      ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(console);
      console.finish();
    } else {
      throw new ParameterException(parser, "name a command\n\n" + parser.getUsageMessage().strip());
    }
  }
}
