package reprise.reuse;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.campaign.Text;
import reprise.directory.ResultsDirectory;
import reprise.files.DamagedFileException;
import reprise.files.Folders;
import reprise.manifest.Launch;
import reprise.manifest.MpiVariables;
import reprise.manifest.PlannedCell;
import reprise.parallel.Memo;
import reprise.site.Site;
import reprise.toolchain.JobEnvironment;
import reprise.toolchain.Toolchains;

/** Finds what has changed, of all that a cell's stored runs depend on besides their set-up. */
public final class ChangeFinder {
  /** The options with which Open MPI, Hydra, Slurm and others forward variables by name. */
  private static final Pattern FORWARDS =
      Pattern.compile("(?:^|\\s)(?:-[xE]|--?g?env(?:list)?|--export|mca_base_env_list)[ =](\\S+)");

  private final ResultsDirectory directory;
  private final Site site;
  private final Path folder;
  private final Toolchains toolchains;
  private final Digests digests;
  private final String host = Launch.Submitter.current().host();
  private final Memo<JobEnvironment, LaunchEnvironment> environments = new Memo<>();

  /** {@code folder} is the campaign's. */
  public ChangeFinder(ResultsDirectory directory, Site site, Path folder, Toolchains toolchains)
      throws IOException {
    this.directory = directory;
    this.site = site;
    this.folder = folder;
    this.toolchains = toolchains;
    digests = new Digests(directory);
  }

  /** Every variable that differs from the cell's first launch, whether or not runs have read it. */
  public List<String> changedVariables(PlannedCell cell) throws IOException {
    LaunchEnvironment now =
        environments.get(environmentOf(cell), key -> LaunchEnvironment.of(key.variables()));
    return LaunchEnvironment.of(directory.cell(cell.fingerprint())).stream()
        .flatMap(now::differences)
        .filter(name -> !cell.recipe().env().containsKey(name))
        .toList();
  }

  /** Each change as a noun, such as "the input in.dat". */
  public List<String> changes(PlannedCell cell) throws IOException {
    try {
      ReadRecord record = ReadRecord.of(directory.cell(cell.fingerprint()));
      List<String> changes = new ArrayList<>(changesOfVariables(cell, record));
      changes.addAll(changesOfFiles(cell, record));
      return changes;
    } catch (DamagedFileException e) {
      return List.of("the record of what the runs read");
    }
  }

  List<String> changesOfVariables(PlannedCell cell, ReadRecord record) throws IOException {
    Set<String> counted = new HashSet<>(forwardedVariables(cell));
    record.all(ReadRecord.Kind.VARIABLE).forEach(fact -> counted.add(fact.subject()));
    return changedVariables(cell).stream()
        .filter(name -> MpiVariables.tunesRuns(name) || counted.contains(name))
        .map(name -> "the variable " + name)
        .toList();
  }

  private List<String> forwardedVariables(PlannedCell cell) {
    List<Text> launcher = site.software().with(cell.overrides()).launcher();
    String line = launcher.stream().map(Text::toString).collect(joining(" "));
    return Stream.concat(
            launcher.stream().flatMap(Text::environmentNames),
            FORWARDS
                .matcher(line + " " + cell.recipe().script())
                .results()
                .flatMap(option -> Arrays.stream(option.group(1).split("[,;'\"]"))))
        .toList();
  }

  List<String> changesOfFiles(PlannedCell cell, ReadRecord record) throws IOException {
    List<String> changes = new ArrayList<>();
    for (ReadRecord.Fact fact : record.facts()) {
      if (fact.kind() == ReadRecord.Kind.COMMAND && !leadsToSameProgram(fact, cell, record)) {
        changes.add("the program that PATH gives for " + fact.subject());
      } else if (!isAsRecorded(fact, cell) && !isThisHostsOwn(fact)) {
        changes.add(describe(fact));
      }
    }
    // The user's own files say more than the libraries that came with an upgrade.
    changes.sort(Comparator.comparing(change -> change.contains(" /")));
    return changes.stream().distinct().toList();
  }

  private String describe(ReadRecord.Fact fact) {
    return switch (fact.kind()) {
      case ABSENT -> "the file " + fact.subject() + " (it was missing)";
      case FOLDER ->
          "the list of files in "
              + (fact.subject().equals(".") ? "the campaign's folder" : fact.subject());
      default ->
          "the file "
              + (Path.of(fact.subject()).startsWith(folder)
                  ? folder.relativize(Path.of(fact.subject()))
                  : fact.subject());
    };
  }

  private boolean isAsRecorded(ReadRecord.Fact fact, PlannedCell cell) throws IOException {
    Path path = folder.resolve(fact.subject());
    return switch (fact.kind()) {
      case FILE, REWRITTEN ->
          isPartOfSetUp(fact, cell)
              || hasDigest(path, fact.value())
              || (fact.kind() == ReadRecord.Kind.FILE
                  && fact.value().isEmpty()
                  && !Files.isReadable(path));
      case FOLDER ->
          Files.isDirectory(path)
              && visible(path, Folders.unsortedNames(path))
                  .equals(visible(path, List.of(fact.value().split("/"))));
      case PRESENT -> Files.exists(path);
      case ABSENT -> !Files.exists(path);
      case WRITTEN, VARIABLE, COMMAND, COPY, UNSEEN -> true;
    };
  }

  /** The program and its libraries are in the fingerprint, so they may move. */
  private static boolean isPartOfSetUp(ReadRecord.Fact fact, PlannedCell cell) {
    Path name = Path.of(fact.subject()).getFileName();
    return cell.recipe().guard().verified().entrySet().stream()
        .anyMatch(
            file -> file.getValue().equals(fact.value()) && Path.of(file.getKey()).endsWith(name));
  }

  private boolean hasDigest(Path file, String digest) throws IOException {
    return Files.isRegularFile(file) && Files.isReadable(file) && digests.of(file).equals(digest);
  }

  /** As the sealer lists a folder. Reprise's own results come and go beside a campaign. */
  private static Set<String> visible(Path folder, List<String> names) throws IOException {
    Set<String> visible = new HashSet<>();
    for (String name : names) {
      if (!name.isEmpty()
          && !name.startsWith(".")
          && !name.equals("__pycache__")
          && !ResultsDirectory.holdsOnlyResults(folder.resolve(name))) {
        visible.add(name);
      }
    }
    return visible;
  }

  /** A login node's system may differ from a compute node's. An upgrade shows by its time. */
  private boolean isThisHostsOwn(ReadRecord.Fact fact) throws IOException {
    Path path = folder.resolve(fact.subject());
    return fact.isInstalled()
        && !fact.host().equals(host)
        && (!Files.exists(path)
            || ((FileTime) Files.getAttribute(path, "unix:ctime")).compareTo(fact.time()) < 0);
  }

  private boolean leadsToSameProgram(ReadRecord.Fact command, PlannedCell cell, ReadRecord record)
      throws IOException {
    Optional<Path> now = environmentOf(cell).findOnPath(command.subject());
    if (now.isEmpty() || now.get().equals(Path.of(command.value()))) {
      // It may exist only on compute nodes. If it is gone here, its own fact says so.
      return now.isPresent() || !Files.exists(Path.of(command.value()));
    }
    return hasDigest(
        now.get(),
        record
            .all(ReadRecord.Kind.FILE)
            .filter(file -> file.subject().equals(command.value()))
            .map(ReadRecord.Fact::value)
            .findAny()
            .orElse(""));
  }

  JobEnvironment environmentOf(PlannedCell cell) throws IOException {
    return toolchains.environment(site.software().with(cell.overrides()));
  }

  Digests digests() {
    return digests;
  }
}
