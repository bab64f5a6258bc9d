package reprise.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reprise.archive.Archive;
import reprise.archive.Changes;
import reprise.archive.Disclosure;
import reprise.archive.Outcome;
import reprise.process.Shell;
import reprise.storage.BadInputException;
import reprise.storage.Folders;
import reprise.storage.Publication;
import reprise.store.Inventory;
import reprise.store.ResultsDirectory;
import reprise.yaml.Spelling;

@Command(
    name = "reproduce",
    description =
        "Repeats a published experiment and judges its claims, or repeats an archive and compares.",
    footer = {
      "",
      "Example: reprise reproduce anacin-amg2013 --set runs=20",
      "         reprise reproduce study.zip --scheduler slurm --wait"
    })
final class ReproduceCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "NAME|ARCHIVE",
      description = "What to repeat. Without it, the published experiments are listed.")
  private @Nullable String subject;

  @Option(
      names = {"-y", "--yes"},
      description = "Runs an archive's commands without asking.")
  private boolean isTrusted;

  @Mixin private PlanOptions planning = new PlanOptions();
  @Mixin private LaunchOptions options = new LaunchOptions();

  @Override
  public Integer call() throws IOException {
    List<String> names = PublishedCampaigns.names();
    if (subject == null) {
      Terminal.table(
          names.stream().map(name -> List.of(name, PublishedCampaigns.summary(name))).toList());
      return ExitCode.DONE;
    }
    String name = Spelling.normal(subject).replace('_', '-');
    if (names.contains(name)) {
      return Launching.start(
          planning.plan(PublishedCampaigns.read(name, planning.settingsWithRuns())), options);
    }
    if (!Files.isRegularFile(Path.of(subject))) {
      throw new BadInputException(
          "'"
              + subject
              + "' is neither an archive nor a published experiment"
              + Spelling.advice(subject, names));
    }
    return repeat(Path.of(subject));
  }

  private int repeat(Path file) throws IOException {
    Archive archive = Archive.open(file);
    // The original's own directory would have nothing left to run.
    Path output = planning.outputFor(archive.name() + "-reproduced");
    ResultsDirectory intended =
        ResultsDirectory.intendedFor(ResultsDirectory.Kind.CAMPAIGN, output);
    planning.where.site();
    if (!hasConsent(archive, file)) {
      throw new BadInputException(
          "Nothing was run. To run these commands without being asked, add --yes.");
    }
    // Jobs run the archive's programs from there, so it must be where compute nodes can read it.
    Path unpacked =
        intended.create().resolve(ResultsDirectory.ARCHIVES).resolve(archive.fingerprint());
    Publication.folder(unpacked, archive::unpack);
    PlanOptions.Planned planned =
        planning.plan(archive.campaignIn(unpacked, planning.settingsWithRuns()), output);
    int code = Launching.start(planned, options);
    if (Inventory.read(ResultsDirectory.open(output), planned.plan().intent()).isReported()) {
      Terminal.OUT.println("\nFrom the archive to this reproduction:");
      Changes.between(Outcome.ofUnpacked(unpacked), Outcome.read(output))
          .forEach(Terminal.OUT::println);
    } else {
      Terminal.say(
          "When it is done: "
              + Shell.quoteAll(List.of("reprise", "compare", file.toString(), output.toString())));
    }
    return code;
  }

  private boolean hasConsent(Archive archive, Path file) throws IOException {
    Path scratch = Files.createTempDirectory("reprise-");
    try {
      archive.unpack(scratch);
      Outcome.ofUnpacked(scratch);
      Terminal.say(file + " would run this with your rights, and may bring the programs with it:");
      Disclosure.of(archive.campaignIn(scratch, planning.settingsWithRuns()))
          .forEach(line -> Terminal.say("  " + line.replace(scratch.toString(), "ARCHIVE")));
    } finally {
      Folders.delete(scratch);
    }
    return isTrusted || Terminal.ask("Run it?");
  }
}
