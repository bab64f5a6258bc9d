package reprise.plan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import reprise.campaign.Campaign;
import reprise.manifest.Origin;
import reprise.site.Site;
import reprise.site.UserFolders;
import reprise.storage.Fingerprint;
import reprise.storage.Folders;
import reprise.storage.Memo;
import reprise.storage.Publication;
import reprise.store.ResultsDirectory;
import reprise.toolchain.Compiler;
import reprise.toolchain.Executable;
import reprise.toolchain.Toolchains;
import reprise.yaml.Problems;

/**
 * What planning reads, each thing once however many cells share it, and what it will have stored.
 */
final class Sources {
  private record Lookup(String name, Site.Software software, Map<String, String> searchPaths) {}

  final Campaign campaign;
  final ResultsDirectory directory;
  final Toolchains toolchains;
  final Problems problems = new Problems();
  final Map<String, Publication.Author> assets = new LinkedHashMap<>();
  final Map<String, Origin.File> origins = new TreeMap<>();
  final Memo<Path, String> digests = new Memo<>();

  private final Memo<String, Map<Path, Path>> entries = new Memo<>();
  private final Memo<Lookup, Executable> executables = new Memo<>();
  private final Memo<Path, String> largeDigests = new Memo<>();

  Sources(Campaign campaign, ResultsDirectory directory, Toolchains toolchains) {
    this.campaign = campaign;
    this.directory = directory;
    this.toolchains = toolchains;
  }

  /**
   * The files that an entry of {@code inputs} or {@code links} means, by their place in a run's
   * folder.
   */
  Map<Path, Path> filesOf(String entry) throws IOException {
    return entries.get(entry, new InputFinder(campaign)::find);
  }

  Executable executable(String name, Site.Software software, Map<String, String> searchPaths)
      throws IOException {
    return executables.get(
        new Lookup(name, software, searchPaths),
        lookup -> {
          boolean isPath = name.contains("/");
          Executable found =
              Executable.find(
                  isPath ? campaign.locate(name.replaceFirst("^\\./", "")).toString() : name,
                  campaign.folder(),
                  toolchains.environment(software).with(searchPaths));
          found
              .filesToVerify()
              .forEach(
                  (file, digest) -> {
                    if (Path.of(file).normalize().startsWith(campaign.folder().normalize())
                        || (isPath
                            && file.equals(found.path())
                            && !file.matches("/(usr|bin|opt)/.*"))) {
                      noteOrigin(Path.of(file), "", digest);
                    }
                  });
          return found;
        });
  }

  /** Linked data can be huge, so its digest is cached for as long as the file's stamps stay. */
  String digestOfLarge(Path file) throws IOException {
    return largeDigests.get(
        file,
        key -> {
          Path note =
              UserFolders.cache()
                  .resolve("digests")
                  .resolve(
                      Fingerprint.of(
                          file.toRealPath(),
                          Fingerprint.ofMap(
                              Files.readAttributes(file, "unix:ino,size,lastModifiedTime,ctime"))));
          if (!Files.exists(note)) {
            Publication.text(note, Fingerprint.sha256(file));
          }
          return Files.readString(note);
        });
  }

  /** Returns the built file's path in the results directory. */
  String ship(Compiler.Built built) {
    String folder = ResultsDirectory.BUILDS + "/" + built.fingerprint();
    assets.put(
        folder,
        draft -> {
          for (String name : Folders.names(built.folder())) {
            Files.copy(built.folder().resolve(name), draft.resolve(name));
          }
        });
    return folder + "/" + built.file();
  }

  void ship(Snapshot snapshot) throws IOException {
    if (!snapshot.ingredients().isEmpty()) {
      assets.put(snapshot.folder(), snapshot::writeTo);
    }
    for (Map.Entry<String, Path> copy : snapshot.sourcesOfCopies().entrySet()) {
      Path source = copy.getValue();
      noteOrigin(
          source,
          copy.getKey(),
          Files.isDirectory(source)
              ? Origin.File.FOLDER
              : digests.get(source, Fingerprint::sha256));
    }
  }

  /** Keeps a small file that no run reads, so that an archive can hold it. */
  void keep(Path file) throws IOException {
    var snapshot = new Snapshot(digests);
    snapshot.add(requireNonNull(file.getFileName()), file);
    ship(snapshot);
  }

  void noteOrigin(Path file, String copy, String digest) {
    String path = file.toAbsolutePath().normalize().toString();
    origins.merge(
        path,
        new Origin.File(path, copy, digest),
        (known, other) -> known.copy().isEmpty() ? other : known);
  }
}
