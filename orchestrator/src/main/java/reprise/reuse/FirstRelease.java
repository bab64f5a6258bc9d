package reprise.reuse;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import reprise.directory.LaunchFolder;
import reprise.directory.ResultsDirectory;
import reprise.files.Json;
import reprise.manifest.Ingredient;
import reprise.manifest.MpiVariables;
import reprise.manifest.PlannedCell;
import reprise.manifest.Recipe;
import reprise.site.Site;

/**
 * Keeps the runs of Reprise 0.1.0 in use. Their folders are named by another fingerprint and have
 * no record of reads, so they are matched by what their launches say.
 */
final class FirstRelease {
  /** 0.1.0's labels, as it stored them, by the keys that have replaced them. */
  private static final Map<Ingredient, String> LABELS =
      Map.ofEntries(
          Map.entry(Ingredient.EXECUTABLE, "the executable"),
          Map.entry(Ingredient.LIBRARIES, "a library of the executable"),
          Map.entry(Ingredient.PATTERN, "the pattern, its compiler or the MPI library"),
          Map.entry(Ingredient.SCRIPT, "the script"),
          Map.entry(Ingredient.INPUT, "the input "),
          Map.entry(Ingredient.LINK, "the linked file "),
          Map.entry(Ingredient.STDIN, "stdin"),
          Map.entry(Ingredient.VARIABLE, "the variable "),
          Map.entry(Ingredient.AXIS, "the axis "),
          Map.entry(Ingredient.TOOL, "tool "),
          Map.entry(Ingredient.SUCCESS, "success"),
          Map.entry(Ingredient.MAX_TRACE_SIZE, "max_trace_size"),
          Map.entry(Ingredient.KEEP, "what is kept"),
          Map.entry(Ingredient.TWIN, "the number of equal cells before it"));

  /** The part of an intent that only format 1 has: the outside files that arguments named. */
  private record OldIntent(List<OldCell> cells) {}

  private record OldCell(String fingerprint, OldRecipe recipe) {}

  private record OldRecipe(OldGuard guard) {}

  private record OldGuard(@Nullable List<OutsideFile> outsideFiles) {}

  /** {@code mark} exists if the runs write to the file. */
  private record OutsideFile(String path, String digest, String mark) {}

  /** A cell, with the first launch that had it. */
  private record Stored(PlannedCell cell, LaunchFolder launch, List<OutsideFile> outsideFiles) {}

  private final ResultsDirectory directory;
  private final Site site;
  private final Path folder;
  private final ChangeFinder finder;
  private final Map<String, Stored> byFingerprint = new HashMap<>();
  private final Map<Map<String, String>, List<Stored>> bySetUp = new HashMap<>();

  FirstRelease(ResultsDirectory directory, Site site, Path folder, ChangeFinder finder)
      throws IOException {
    this.directory = directory;
    this.site = site;
    this.folder = folder;
    this.finder = finder;
    // No launch of 0.1.0 can follow a later format's.
    for (LaunchFolder launch : directory.launches()) {
      if (launch.intent().format() > 1) {
        break;
      }
      Iterator<OldCell> details =
          Json.read(launch.path().resolve("intent.json"), OldIntent.class, 1).cells().iterator();
      for (PlannedCell cell : launch.intent().cells()) {
        var stored =
            new Stored(
                cell,
                launch,
                requireNonNullElse(details.next().recipe().guard().outsideFiles(), List.of()));
        if (byFingerprint.putIfAbsent(cell.fingerprint(), stored) == null) {
          bySetUp
              .computeIfAbsent(withoutInputs(byKeys(cell)), unused -> new ArrayList<>())
              .add(0, stored);
        }
      }
    }
  }

  private static Map<String, String> byKeys(PlannedCell cell) {
    Map<String, String> ingredients = new HashMap<>();
    cell.ingredients()
        .forEach(
            (label, value) ->
                LABELS.forEach(
                    (kind, start) -> {
                      if (start.endsWith(" ") ? label.startsWith(start) : label.equals(start)) {
                        ingredients.put(kind.key(label.substring(start.length())), value);
                      }
                    }));
    return ingredients;
  }

  /**
   * 0.1.0 took every file that a script's words named for an input, so those are compared apart.
   */
  private static Map<String, String> withoutInputs(Map<String, String> ingredients) {
    Map<String, String> rest = new HashMap<>(ingredients);
    rest.keySet()
        .removeIf(
            key ->
                Ingredient.INPUT.covers(key)
                    || LABELS.keySet().stream().noneMatch(kind -> kind.covers(key)));
    return rest;
  }

  /** The cell in each folder of 0.1.0 that has its set-up, the newest first. */
  List<PlannedCell> foldersFor(PlannedCell cell) throws IOException {
    List<PlannedCell> adopted = new ArrayList<>();
    for (Stored stored : bySetUp.getOrDefault(withoutInputs(cell.ingredients()), List.of())) {
      PlannedCell old = stored.cell();
      if (hasSameArguments(old, cell)
          && hasSameInputs(old, cell)
          && directory.cell(old.fingerprint()).hasFinishedRuns()) {
        adopted.add(
            cell.storedAs(old.fingerprint(), cell.recipe().joining(old.recipe().files().inputs())));
      }
    }
    return adopted;
  }

  /**
   * 0.1.0's digest of them differs where it took in a script's words, or an outside file's content.
   */
  private static boolean hasSameArguments(PlannedCell stored, PlannedCell cell) {
    Recipe then = stored.recipe();
    return Objects.equals(
            stored.ingredients().get("the arguments"),
            cell.ingredients().get(Ingredient.ARGUMENTS.key()))
        || (then.arguments().equals(cell.recipe().arguments())
            && then.guard().environmentDigest().equals(cell.recipe().guard().environmentDigest()));
  }

  private boolean hasSameInputs(PlannedCell stored, PlannedCell cell) throws IOException {
    Map<String, String> then = byKeys(stored);
    for (Map.Entry<String, String> input : then.entrySet()) {
      if (Ingredient.INPUT.covers(input.getKey())
          && !cell.ingredients().containsKey(input.getKey())
          && (stored.recipe().script().isEmpty()
              || !hasDigest(
                  folder.resolve(Ingredient.INPUT.nameIn(input.getKey())),
                  input.getValue().replace(" executable", "")))) {
        return false;
      }
    }
    return cell.ingredients().entrySet().stream()
        .filter(input -> Ingredient.INPUT.covers(input.getKey()))
        .allMatch(input -> input.getValue().equals(then.get(input.getKey())));
  }

  /** Of all that 0.1.0 knew but left out of this cell's set-up. None for a later cell. */
  List<String> changes(PlannedCell cell) throws IOException {
    Stored stored = byFingerprint.get(cell.fingerprint());
    if (stored == null) {
      return List.of();
    }
    Site.Software then = stored.launch().intent().site().software().with(stored.cell().overrides());
    List<String> changes =
        new ArrayList<>(
            Ingredient.differences(
                Ingredient.of(then), Ingredient.of(site.software().with(cell.overrides()))));
    if (cell.overrides().modules() == null) {
      LaunchEnvironment.of(stored.launch().launch().environment())
          .differences(
              LaunchEnvironment.of(MpiVariables.in(finder.environmentOf(cell).variables())))
          .filter(name -> !cell.recipe().env().containsKey(name))
          .forEach(name -> changes.add("the variable " + name));
    }
    changes.addAll(changedFiles(stored));
    ReadRecord.of(directory.cell(cell.fingerprint()))
        .all(ReadRecord.Kind.FILE)
        .filter(file -> !file.subject().startsWith("/"))
        .forEach(file -> changes.add("whether runs get " + file.subject()));
    return changes;
  }

  private List<String> changedFiles(Stored stored) throws IOException {
    Map<String, String> digests = new TreeMap<>();
    // A command's program is part of its set-up.
    if (!stored.cell().recipe().script().isEmpty()) {
      digests.putAll(stored.cell().recipe().guard().verified());
    }
    stored.outsideFiles().stream()
        .filter(file -> !Files.exists(directory.resolve(file.mark())))
        .forEach(file -> digests.put(file.path(), file.digest()));
    List<String> changes = new ArrayList<>();
    for (Map.Entry<String, String> file : digests.entrySet()) {
      Path path = Path.of(file.getKey());
      if (file.getValue().equals("absent")
          ? Files.exists(path)
          : !hasDigest(path, file.getValue())) {
        changes.add("the file " + path);
      }
    }
    return changes;
  }

  private boolean hasDigest(Path file, String digest) throws IOException {
    return Files.isRegularFile(file) && finder.digests().of(file).equals(digest);
  }
}
