package reprise.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import reprise.directory.CellFolder;
import reprise.directory.CellInventory;
import reprise.directory.Inventory;
import reprise.directory.LaunchFolder;
import reprise.directory.ResultsDirectory;
import reprise.directory.ShownReport;
import reprise.factor.FactorRecord;
import reprise.files.BadInputException;
import reprise.files.Fingerprint;
import reprise.files.Folders;
import reprise.files.Json;
import reprise.files.Publication;
import reprise.manifest.Intent;
import reprise.manifest.Origin;
import reprise.manifest.PlannedCell;
import reprise.model.Symbols;
import reprise.parallel.Parallel;
import reprise.reuse.UsedFiles;
import reprise.secret.SecretRemover;
import reprise.secret.Secrets;
import reprise.stage.CellSecrets;
import reprise.stage.Sharing;

/** Packs a campaign, its inputs and its results into one file. */
public final class Archiver {
  /**
   * What was packed.
   *
   * @param outside the files from outside the campaign's folder
   * @param leftOut why each of these files is missing
   * @param variables those that a reproduction asks for
   * @param withoutSource for each program whose source is missing, the source files at hand
   */
  public record Packed(
      int files,
      List<Path> outside,
      Map<Path, String> leftOut,
      List<String> variables,
      Map<Path, List<Path>> withoutSource) {}

  /** One file of the archive. {@code rewritten} stands in place of the source's content. */
  private record Member(Path source, byte @Nullable [] rewritten) {
    InputStream open() throws IOException {
      return rewritten == null ? Files.newInputStream(source) : new ByteArrayInputStream(rewritten);
    }
  }

  private final ResultsDirectory directory;
  private final Intent intent;
  private final Origin origin;
  private final CellSecrets cells;
  private final Secrets secrets;
  private final SecretRemover remover;
  private final Screening screening;
  private final Map<String, Member> files = new TreeMap<>();
  private final List<String> folders = new ArrayList<>();
  private final List<Path> outside = new ArrayList<>();
  private final Map<Path, String> leftOut = new TreeMap<>();
  private final Map<Path, List<Path>> withoutSource = new TreeMap<>();

  private Archiver(ResultsDirectory directory, Intent intent, List<Path> included)
      throws IOException {
    this.directory = directory;
    this.intent = intent;
    origin = intent.origin();
    cells = new CellSecrets(directory, intent);
    secrets = cells.ofAll();
    remover = new SecretRemover(secrets);
    screening = new Screening(cells, secrets, remover, included);
  }

  /**
   * Takes the launch whose report is shown. The {@code included} files are packed though private.
   */
  public static Packed pack(
      ResultsDirectory directory, boolean withTraces, List<Path> included, Path target)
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
    var archiver =
        new Archiver(
            directory,
            launch.intent(),
            included.stream().map(path -> path.toAbsolutePath().normalize()).toList());
    Path scratch = Files.createTempDirectory("reprise-");
    try {
      archiver.addInputs();
      archiver.addResults(launch, scratch);
      if (withTraces) {
        archiver.addTraces(scratch);
      }
      Contents contents = archiver.list(archiver.addCampaign());
      Publication.file(
          target,
          draft ->
              archiver.write(
                  contents,
                  included.isEmpty() ? draft : Folders.makePrivate(Files.createFile(draft))));
      return new Packed(
          archiver.files.size(),
          archiver.outside,
          archiver.leftOut,
          contents.variables(),
          archiver.withoutSource);
    } finally {
      Folders.delete(scratch);
    }
  }

  private void addInputs() throws IOException {
    Path folder = Path.of(origin.folder());
    List<UsedFiles.File> used = new ArrayList<>(UsedFiles.of(directory, intent));
    used.addAll(includedSourcesOf(used));
    for (Path path : screening.included()) {
      if (!path.startsWith(directory.root())
          && Stream.concat(
                  used.stream().map(UsedFiles.File::path),
                  intent.cells().stream().map(this::placeOf))
              .noneMatch(file -> file.startsWith(path))) {
        throw new BadInputException("--include " + path + ": no run has used that");
      }
    }
    for (UsedFiles.File file : used) {
      boolean isInside = file.path().startsWith(folder);
      String name =
          isInside
              ? Path.of(Contents.CAMPAIGN).resolve(folder.relativize(file.path())).toString()
              : Contents.OUTSIDE + file.path();
      if (file.isFolder()) {
        folders.add(name);
        continue;
      }
      Screening.Decision decision = screening.decide(file);
      if (decision instanceof Screening.LeftOut refusal) {
        leftOut.put(file.path(), refusal.reason());
        continue;
      }
      files.put(
          name,
          new Member(
              file.source(),
              decision instanceof Screening.Rewritten script
                  ? script.content().getBytes(ISO_8859_1)
                  : null));
      if (!isInside) {
        outside.add(file.path());
      }
    }
    intent.cells().stream()
        .flatMap(cell -> cell.recipe().files().links().values().stream())
        .forEach(
            link ->
                leftOut.put(
                    Path.of(link), "it is linked; a reproduction needs it in the same place"));
  }

  /** Notes the programs that are left without theirs. */
  private List<UsedFiles.File> includedSourcesOf(List<UsedFiles.File> used) throws IOException {
    Set<Path> present = used.stream().map(UsedFiles.File::path).collect(Collectors.toSet());
    Set<Path> included = new TreeSet<>();
    for (UsedFiles.File file : used) {
      Optional<Set<Path>> sources =
          file.isFolder() || !Files.isReadable(file.source())
              ? Optional.empty()
              : cells.sourcesOf(file);
      if (sources.isPresent()) {
        List<Path> absent = sources.get().stream().filter(path -> !present.contains(path)).toList();
        absent.stream().filter(screening::includes).forEach(included::add);
        List<Path> missing = absent.stream().filter(path -> !screening.includes(path)).toList();
        if (sources.get().isEmpty() || !missing.isEmpty()) {
          withoutSource.put(file.path(), missing);
        }
      }
    }
    return included.stream().map(path -> new UsedFiles.File(path, path, "", true)).toList();
  }

  /** A campaign that came from a command line has a name that an input may have too. */
  private String addCampaign() throws IOException {
    Path stored = directory.resolve(origin.campaign());
    String name = Contents.CAMPAIGN + "/" + origin.name();
    while (files.containsKey(name) && Files.mismatch(files.get(name).source(), stored) >= 0) {
      name += ".yaml";
    }
    files.put(name, new Member(stored, remover.fromCampaign(stored, Files.readAllBytes(stored))));
    return name;
  }

  private void addResults(LaunchFolder launch, Path scratch) throws IOException {
    for (PlannedCell cell : intent.cells()) {
      String shown = secrets.hideInName(cell.id());
      if (!shown.equals(cell.id())) {
        throw new BadInputException(
            "The cell "
                + shown
                + " has a secret in its name. Run the campaign again, and then archive it.");
      }
    }
    Sharing sharing = Sharing.of(cells);
    PackedReport.write(directory, launch, sharing, scratch);
    var packer = new ResultPacker(cells, screening, scratch);
    packer.pack(Inventory.read(directory, intent), sharing);
    leftOut.putAll(packer.leftOut);
    try (Stream<Path> written = Files.walk(scratch)) {
      written.forEach(file -> addResult(scratch.relativize(file).toString(), file));
    }
  }

  private void addResult(String place, Path file) {
    if (Files.isRegularFile(file)) {
      files.put(Contents.RESULTS + "/" + place, new Member(file, null));
    }
  }

  private void addTraces(Path scratch) throws IOException {
    for (CellInventory cell : Inventory.read(directory, intent).cells()) {
      PlannedCell planned = cell.cell();
      CellFolder own = cell.progress().folder();
      List<Path> folders = new ArrayList<>();
      cell.runs().forEach(run -> folders.add(own.run(run.number())));
      cell.progress().attempts().forEach(attempt -> folders.add(attempt.folder()));
      cell.followUps().forEach(name -> folders.add(own.followUps().run(name)));
      if (folders.stream().anyMatch(folder -> Files.exists(folder.resolve(CellFolder.TRACE)))
          && planned.recipe().observation().checks().values()
          && cells.reachedRunsOf(planned)
          && !screening.includes(placeOf(planned))) {
        leftOut.put(
            placeOf(planned),
            "its runs had a secret, and its traces have a checksum of each message");
        continue;
      }
      for (Path folder : folders) {
        for (String name : List.of(CellFolder.TRACE, Symbols.FILE)) {
          addResult(
              "cells/" + cell.cell().id() + "/" + own.path().relativize(folder) + "/" + name,
              folder.resolve(name));
        }
        addFactors(planned, folder, own.path().relativize(folder), scratch);
      }
    }
  }

  /** Recorded random bytes may be someone's key, so they are packed only if the file is named. */
  private void addFactors(PlannedCell cell, Path run, Path inCell, Path scratch)
      throws IOException {
    for (FactorRecord record : FactorRecord.read(run).stream().toList()) {
      Path packed = record.file();
      if (!screening.includes(placeOf(cell).resolve(inCell).resolve(FactorRecord.FILE))) {
        packed = Files.createTempFile(scratch, "factors", "");
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(packed))) {
          record.writeWithoutRandomBytes(out);
        }
      }
      addResult("cells/" + cell.id() + "/" + inCell + "/" + FactorRecord.FILE, packed);
    }
  }

  private Path placeOf(PlannedCell cell) {
    return directory.resolve("cells").resolve(cell.id()).toAbsolutePath().normalize();
  }

  private Contents list(String campaign) throws IOException {
    List<String> settings = origin.shareableSettings(remover);
    // A search path that the campaign adds to need not be set.
    Stream<String> referred = intent.referredVariables().filter(name -> !name.endsWith("PATH"));
    return new Contents(
        Contents.FORMAT,
        intent.name(),
        campaign,
        settings,
        origin.folder(),
        origin.home(),
        folders,
        Parallel.map(
            List.copyOf(files.entrySet()), file -> entryOf(file.getKey(), file.getValue())),
        Stream.of(
                remover.variables().stream(), origin.privateVariables().keySet().stream(), referred)
            .flatMap(names -> names)
            .distinct()
            .sorted()
            .toList(),
        leftOut.keySet().stream()
            .filter(path -> !path.startsWith(directory.root()))
            .map(path -> secrets.hideInName(path.toString()))
            .toList(),
        withoutSource.keySet().stream()
            .map(path -> secrets.hideInName(String.valueOf(path.getFileName())))
            .toList());
  }

  private static Contents.Entry entryOf(String name, Member member) throws IOException {
    try (var in = new DigestInputStream(member.open(), Fingerprint.sha256())) {
      long bytes = in.transferTo(OutputStream.nullOutputStream());
      return new Contents.Entry(
          name,
          bytes,
          HexFormat.of().formatHex(in.getMessageDigest().digest()),
          Files.isExecutable(member.source()));
    }
  }

  private void write(Contents contents, Path target) throws IOException {
    try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      zip.putNextEntry(new ZipEntry(Contents.FILE));
      zip.write(Json.text(contents).getBytes(UTF_8));
      for (Map.Entry<String, Member> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        try (InputStream in = file.getValue().open()) {
          in.transferTo(zip);
        }
      }
    }
  }
}
