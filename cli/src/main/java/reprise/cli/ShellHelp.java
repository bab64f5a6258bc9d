package reprise.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import reprise.files.Publication;
import reprise.text.Shell;

/**
 * Writes the distribution's man pages and completions from the commands themselves. The build runs
 * it.
 */
public final class ShellHelp {
  private ShellHelp() {}

  /** Takes the folder to fill, which is laid out like /usr/share. */
  public static void main(String[] arguments) throws IOException {
    Path share = Path.of(arguments[0]);
    CommandLine root = Main.commandLine(name -> true);
    List<CommandSpec> commands =
        root.getSubcommands().values().stream()
            .map(CommandLine::getCommandSpec)
            .filter(command -> !command.usageMessage().hidden())
            .toList();
    Publication.text(share.resolve("man/man1/reprise.1"), manPage(root.getCommandSpec(), commands));
    for (CommandSpec command : commands) {
      Publication.text(
          share.resolve("man/man1/reprise-" + command.name() + ".1"), manPage(command, List.of()));
    }
    Publication.text(
        share.resolve("bash-completion/completions/reprise"), AutoComplete.bash("reprise", root));
    Publication.text(share.resolve("zsh/site-functions/_reprise"), zsh(commands));
  }

  private static String manPage(CommandSpec command, List<CommandSpec> subcommands) {
    String name = command.qualifiedName("-");
    List<String> lines =
        new ArrayList<>(
            List.of(
                ".TH " + name.toUpperCase(Locale.ROOT) + " 1",
                ".SH NAME",
                roff(name + " - " + summary(command)),
                ".SH SYNOPSIS",
                roff(
                    command.qualifiedName()
                        + " [OPTIONS] "
                        + (subcommands.isEmpty()
                            ? command.positionalParameters().stream()
                                .map(ArgSpec::paramLabel)
                                .collect(joining(" "))
                            : "COMMAND")),
                ".SH ARGUMENTS"));
    command
        .positionalParameters()
        .forEach(argument -> lines.add(entry(argument.paramLabel(), description(argument))));
    subcommands.forEach(
        subcommand ->
            lines.add(
                entry(
                    subcommand.name(),
                    summary(subcommand) + " See reprise-" + subcommand.name() + "(1).")));
    command
        .options()
        .forEach(
            option ->
                lines.add(
                    entry(
                        String.join(", ", option.names())
                            + (takesValue(option) ? " " + option.paramLabel() : ""),
                        description(option))));
    lines.addAll(List.of(".SH EXAMPLES", ".nf"));
    Arrays.stream(command.usageMessage().footer())
        .filter(line -> !line.isEmpty())
        .forEach(line -> lines.add(roff(line.replace("Example:", "").strip())));
    lines.addAll(
        List.of(
            ".fi",
            ".SH EXIT STATUS",
            "0 done; 1 work failed or is incomplete; 2 bad usage or input; 3 an expectation or"
                + " claim does not hold.",
            ""));
    return String.join("\n", lines);
  }

  private static String entry(String term, String meaning) {
    return ".TP\n\\fB" + roff(term) + "\\fR\n" + roff(meaning);
  }

  private static String roff(String text) {
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
  }

  private static String zsh(List<CommandSpec> commands) {
    return "#compdef reprise\nif ((CURRENT == 2)); then\n  local -a commands=(\n"
        + commands.stream()
            .map(command -> "    " + Shell.quote(command.name() + ":" + summary(command)) + "\n")
            .collect(joining())
        + "  )\n"
        + "  _describe command commands\n"
        + "  return\n"
        + "fi\n"
        + "shift words\n"
        + "((CURRENT--))\n"
        + "case $words[1] in\n"
        + commands.stream()
            .map(
                command ->
                    "  "
                        + command.name()
                        + ") _arguments "
                        + Shell.quoteAll(
                            command.options().stream().flatMap(ShellHelp::zshOptions).toList())
                        + " '*:file:_files' ;;\n")
            .collect(joining())
        + "esac\n";
  }

  private static Stream<String> zshOptions(OptionSpec option) {
    String value =
        option.paramLabel().contains("|")
            ? ":value:(" + option.paramLabel().replace('|', ' ') + ")"
            : ":value:_files";
    return Arrays.stream(option.names())
        .map(
            name ->
                "*"
                    + name
                    + "["
                    + description(option).replaceAll("[\\[\\]:]", "\\\\$0")
                    + "]"
                    + (takesValue(option) ? value : ""));
  }

  private static boolean takesValue(OptionSpec option) {
    return option.arity().max() > 0;
  }

  private static String summary(CommandSpec command) {
    return String.join(" ", command.usageMessage().description());
  }

  private static String description(ArgSpec argument) {
    return String.join(" ", argument.description());
  }
}
