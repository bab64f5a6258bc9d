package reprise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import reprise.campaign.Campaign;
import reprise.campaign.CampaignReader;
import reprise.campaign.Draft;
import reprise.campaign.Text;
import reprise.files.BadInputException;
import reprise.launch.MoreRuns;
import reprise.typed.TypedInput;
import reprise.typed.TypedLine;

/** The campaign of run and plan: a file, a command after {@code --}, or a pattern's switches. */
final class CampaignArgument {
  @Parameters(
      paramLabel = "CAMPAIGN.yaml | -- COMMAND",
      hideParamSyntax = true,
      description = "The campaign file, or a command such as: -- mpirun -np 4 ./solver in.dat")
  private List<String> words = new ArrayList<>();

  @Option(names = "-v", description = "Shows the campaign before it starts.")
  private boolean shows;

  @Mixin private PatternSwitches switches = new PatternSwitches();

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command = CommandSpec.create();

  /** Without {@code input}, a typed line gets no piped standard input. */
  Campaign read(PlanOptions options, @Nullable TypedInput input) throws IOException {
    Campaign campaign = choose(options, input);
    if (shows) {
      Terminal.say(new String(campaign.source().content(), UTF_8));
    }
    return campaign;
  }

  private boolean isTypedLine() {
    return switches.pattern == null
        && command.commandLine().getParseResult().originalArgs().contains("--");
  }

  /** Whether the number of runs is left to how long they take. */
  boolean leavesRunsOpen(PlanOptions options) {
    return isTypedLine()
        && options.settingsWithRuns().stream()
            .noneMatch(setting -> setting.matches("(?s)\\s*([^=]*\\.)?runs\\s*=.*"));
  }

  private Campaign choose(PlanOptions options, @Nullable TypedInput input) throws IOException {
    if (switches.pattern != null && words.isEmpty()) {
      return switches.draft(switches.pattern, options.runs).read(options.settings);
    }
    if (isTypedLine()) {
      return ofTypedLine(options, input);
    }
    if (words.size() != 1) {
      throw new BadInputException(
          "give one campaign file, a pattern with -cp, or a command after --, as in: reprise "
              + command.name()
              + " --runs 20 -- mpirun -np 4 ./solver");
    }
    if (switches.isAnyGiven()) {
      throw new BadInputException(
          "switches such as -cp and -p stand in place of a campaign file; to change "
              + words.get(0)
              + ", use --set KEY=VALUE");
    }
    return CampaignReader.read(Path.of(words.get(0)), options.settingsWithRuns());
  }

  private Campaign ofTypedLine(PlanOptions options, @Nullable TypedInput input) throws IOException {
    String runs = leavesRunsOpen(options) ? String.valueOf(MoreRuns.FIRST) : options.runs;
    Draft draft = switches.complete(new TypedLine(words).draft(runs, switches.processes));
    Optional<Path> file = TypedInput.redirectedFile();
    Optional<Path> piped = file.isEmpty() && input != null ? input.piped() : Optional.empty();
    file.map(path -> Text.literal(path.toString()).toString())
        .or(() -> piped.map(unused -> Campaign.Typed.PIPED_INPUT))
        .ifPresent(name -> draft.put("stdin", name, "standard input"));
    return draft.read(options.settings, new Campaign.Typed(piped.orElse(null)));
  }
}
