package reprise.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import reprise.manifest.Intent;
import reprise.manifest.Origin;
import reprise.report.Report;
import reprise.results.CellResult;
import reprise.results.Results;
import reprise.storage.BadInputException;
import reprise.storage.Fingerprint;
import reprise.storage.Folders;
import reprise.storage.Json;
import reprise.storage.Parallel;
import reprise.storage.Publication;
import reprise.store.CellFolder;
import reprise.store.CellInventory;
import reprise.store.Inventory;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;
import reprise.trace.Symbols;

/** Packs a campaign, its inputs and its results into one file. */
public final class Archiver {
  private final ResultsDirectory directory;
  private final Origin origin;
  private final Consumer<String> notices;
  private final Map<String, Path> files = new TreeMap<>();
  private final List<String> folders = new ArrayList<>();

  private Archiver(ResultsDirectory directory, Origin origin, Consumer<String> notices) {
    this.directory = directory;
    this.origin = origin;
    this.notices = notices;
  }

  /** Takes the launch whose report is shown. Returns how many files it packed. */
  public static int pack(
      ResultsDirectory directory, boolean withTraces, Path target, Consumer<String> notices)
      throws IOException {
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw new BadInputException(target + " exists already; give -o a new name");
    }
    LaunchFolder launch =
        new ShownReport(directory)
            .launchOfNewest()
            .orElseThrow(
                () ->
                    new BadInputException(
                        directory.root() + " has no report yet; archive it when it is done"));
    Intent intent = launch.intent();
    var archiver = new Archiver(directory, intent.origin(), notices);
    archiver.addInputs(intent);
    archiver.addResults(launch.reportLink().toRealPath());
    if (withTraces) {
      archiver.addTraces(intent);
    }
    String campaign = archiver.addCampaign();
    Publication.file(target, draft -> archiver.write(intent.name(), campaign, draft));
    return archiver.files.size();
  }

  private void addInputs(Intent intent) throws IOException {
    for (Origin.File file : origin.files()) {
      Path path = Path.of(file.path());
      Path folder = Path.of(origin.folder());
      String name =
          path.startsWith(folder)
              ? Path.of(Contents.CAMPAIGN).resolve(folder.relativize(path)).toString()
              : Contents.OUTSIDE + path;
      Path source = file.copy().isEmpty() ? path : directory.resolve(file.copy());
      if (file.digest().equals(Origin.File.FOLDER)) {
        folders.add(name);
      } else if (Files.isRegularFile(source) && Fingerprint.sha256(source).equals(file.digest())) {
        files.put(name, source);
      } else {
        notices.accept(
            "Warning: " + source + " is left out, since it is no longer what the runs used.");
      }
    }
    intent.cells().stream()
        .flatMap(cell -> cell.recipe().files().links().values().stream())
        .distinct()
        .forEach(
            link ->
                notices.accept(
                    "The linked "
                        + link
                        + " is left out; a reproduction needs it in the same place."));
    if (!origin.shareableSettings().equals(origin.settings())) {
      notices.accept(
          "Values of --set env.NAME are left out; a reproduction takes them from its environment.");
    }
  }

  /** A campaign that came from a command line has a name that an input may have too. */
  private String addCampaign() throws IOException {
    Path stored = directory.resolve(origin.campaign());
    String name = Contents.CAMPAIGN + "/" + origin.name();
    while (files.containsKey(name) && Files.mismatch(files.get(name), stored) >= 0) {
      name += ".yaml";
    }
    files.put(name, stored);
    return name;
  }

  /**
   * Laid out as a results directory, so that {@code export} and {@code compare} read it once it is
   * unzipped.
   */
  private void addResults(Path report) throws IOException {
    files.put(
        Contents.RESULTS + "/" + ResultsDirectory.MARKER,
        directory.resolve(ResultsDirectory.MARKER));
    addFolder(report, "");
    addFolder(report.resolve(Report.FIGURES), Report.FIGURES + "/");
    for (CellResult cell : Results.read(report).cells()) {
      if (cell.data() != null) {
        addFolder(directory.resolve(cell.data()), cell.data() + "/");
      }
    }
  }

  private void addFolder(Path folder, String place) throws IOException {
    Folders.names(folder).stream()
        .filter(name -> Files.isRegularFile(folder.resolve(name)))
        .forEach(name -> files.put(Contents.RESULTS + "/" + place + name, folder.resolve(name)));
  }

  private void addTraces(Intent intent) throws IOException {
    for (CellInventory cell : Inventory.read(directory, intent).cells()) {
      for (CellInventory.Run run : cell.runs()) {
        Path folder = cell.progress().folder().run(run.number());
        Stream.of(CellFolder.TRACE, Symbols.FILE)
            .filter(name -> Files.exists(folder.resolve(name)))
            .forEach(
                name ->
                    files.put(
                        Contents.RESULTS
                            + "/cells/"
                            + cell.cell().id()
                            + "/"
                            + folder.getFileName()
                            + "/"
                            + name,
                        folder.resolve(name)));
      }
    }
  }

  private void write(String name, String campaign, Path target) throws IOException {
    List<Contents.Entry> entries =
        Parallel.map(
            List.copyOf(files.entrySet()),
            file ->
                new Contents.Entry(
                    file.getKey(),
                    Files.size(file.getValue()),
                    Fingerprint.sha256(file.getValue()),
                    Files.isExecutable(file.getValue())));
    try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      zip.putNextEntry(new ZipEntry(Contents.FILE));
      zip.write(
          Json.text(
                  new Contents(
                      Contents.FORMAT,
                      name,
                      campaign,
                      origin.shareableSettings(),
                      origin.folder(),
                      origin.home(),
                      folders,
                      entries))
              .getBytes(UTF_8));
      for (Map.Entry<String, Path> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        Files.copy(file.getValue(), zip);
      }
    }
  }
}
