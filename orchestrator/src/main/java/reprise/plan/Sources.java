package reprise.plan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import reprise.campaign.Campaign;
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
        lookup ->
            Executable.find(
                name, campaign.folder(), toolchains.environment(software).with(searchPaths)));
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

  void ship(Snapshot snapshot) {
    if (!snapshot.ingredients().isEmpty()) {
      assets.put(snapshot.folder(), snapshot::writeTo);
    }
  }
}
