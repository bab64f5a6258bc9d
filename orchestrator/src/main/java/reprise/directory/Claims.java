package reprise.directory;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import reprise.files.Folders;
import reprise.manifest.Launch;

/**
 * Says which job of a launch is doing what, where jobs share their work. A claim is a link whose
 * text names its owner, since only one can make a link, even on a network file system. Claims only
 * avoid double work: a later launch heeds those of live jobs alone.
 */
public record Claims(Path folder) {
  private static final String START = "start";
  private static final int WHOLE_CELL = 0;

  public static Claims in(Path launchFolder) {
    return new Claims(launchFolder.resolve("claims"));
  }

  /** How an element of a job is named as an owner. */
  public static String owner(String label, int element) {
    return label + "." + element;
  }

  public static String ofRun(String cell, int run) {
    return cell + "." + run;
  }

  public static String ofFollowUps(String cell) {
    return ofRun(cell, WHOLE_CELL);
  }

  /** An element takes this as it starts, unless another has taken it to withdraw that one. */
  public static String ofStart(String element) {
    return element + "." + START;
  }

  /** A job that a scheduler has started again finds its own claims, and keeps them. */
  public boolean take(String claim, String owner) throws IOException {
    Files.createDirectories(folder);
    while (true) {
      try {
        Files.createSymbolicLink(folder.resolve(claim), Path.of(owner));
        return true;
      } catch (FileAlreadyExistsException e) {
        Optional<String> earlier = ownerOf(claim);
        if (earlier.isPresent()) {
          return earlier.get().equals(owner);
        }
      }
    }
  }

  public Optional<String> ownerOf(String claim) throws IOException {
    try {
      return Optional.of(Files.readSymbolicLink(folder.resolve(claim)).toString());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  public void release(String claim) throws IOException {
    Files.deleteIfExists(folder.resolve(claim));
  }

  /** What each owner is doing now. */
  public Map<String, List<Launch.Share>> workByOwner() throws IOException {
    Map<String, List<Launch.Share>> work = new HashMap<>();
    for (String claim : Folders.unsortedNames(folder)) {
      Optional<String> owner = claim.endsWith(START) ? Optional.empty() : ownerOf(claim);
      if (owner.isPresent()) {
        String cell = claim.substring(0, claim.lastIndexOf('.'));
        int run = Integer.parseInt(claim.substring(cell.length() + 1));
        work.computeIfAbsent(owner.get(), unused -> new ArrayList<>())
            .add(
                run == WHOLE_CELL
                    ? Launch.Share.ofFollowUps(cell, List.of())
                    : new Launch.Share(cell, run, run));
      }
    }
    return work;
  }
}
