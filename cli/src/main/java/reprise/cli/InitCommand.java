package reprise.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reprise.campaign.Draft;
import reprise.campaign.Locations;
import reprise.campaign.Text;
import reprise.files.BadInputException;
import reprise.files.Bundled;
import reprise.files.Publication;
import reprise.text.Shell;
import reprise.typed.TypedInput;
import reprise.typed.TypedLine;

@Command(
    name = "init",
    description = "Writes a commented campaign file to start from.",
    footer = {"", "Example: reprise init -- mpirun -np 4 ./solver in.dat"})
final class InitCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "-- COMMAND",
      hideParamSyntax = true,
      description = "The command that the campaign is to run. Default: a built-in pattern.")
  private List<String> command = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The file to write. Default: campaign.yaml.")
  private Path file = Path.of("campaign.yaml");

  @Override
  public Integer call() throws IOException {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new BadInputException(file + " exists already; give -o another name");
    }
    if (command.size() == 1 && command.get(0).matches("(?is).*\\.ya?ml")) {
      throw new BadInputException("to write " + command.get(0) + ", give it with -o");
    }
    String campaign =
        command.isEmpty()
            ? Bundled.text("starters/pattern.yaml")
            : draft().text() + Bundled.text("starters/command-hints.yaml");
    Path schema =
        Path.of(System.getProperty("reprise.home", "/"), "schemas", "campaign.schema.json");
    Publication.text(
        file,
        (Files.exists(schema) ? "# yaml-language-server: $schema=" + schema.toUri() + "\n" : "")
            + campaign);
    Terminal.OUT.println(
        "Wrote " + file + ". To run it: reprise run " + Shell.quote(file.toString()));
    if (!command.isEmpty()
        && !Locations.beside(file).folder().normalize().equals(Path.of("").toAbsolutePath())) {
      Terminal.say("Warning: its relative paths start at its own folder, not at this one.");
    }
    return ExitCode.DONE;
  }

  private Draft draft() throws IOException {
    Draft draft = new TypedLine(command).draft("20", List.of());
    TypedInput.redirectedFile()
        .ifPresent(
            input ->
                draft.put("stdin", Text.literal(input.toString()).toString(), "standard input"));
    draft.read(List.of());
    return draft;
  }
}
