package reprise.seal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import reprise.directory.AttemptNames;
import reprise.directory.ResultsDirectory;
import reprise.files.Fingerprint;

/**
 * Finds the files elsewhere that another run was writing at the same time.
 *
 * <p>A run notes a file before it opens it, and its notes stay until it is sealed. So of two runs
 * that overlap, the first to be sealed finds the other's notes, and leaves a mark for it.
 */
final class Rivals {
  private Rivals() {}

  /** Takes this run's files by their real paths, after it has copied them. */
  static Set<String> among(Set<String> written, RunPlaces places) {
    Set<String> contested = new HashSet<>();
    if (written.isEmpty()) {
      return contested;
    }
    for (String cell : Names.entriesOf(places.results() + "/" + ResultsDirectory.CELLS)) {
      for (String other : Names.entriesOf(cell + "/" + AttemptNames.FOLDER)) {
        if (!other.equals(places.attempt()) && !AttemptNames.isAbandoned(Names.last(other))) {
          contested.addAll(sharedWith(other, written, places));
        }
      }
    }
    for (String file : written) {
      if (Files.exists(markIn(places.attempt(), file))) {
        contested.add(file);
      }
    }
    return contested;
  }

  private static Set<String> sharedWith(String other, Set<String> written, RunPlaces places) {
    Set<String> shared = new HashSet<>();
    try {
      for (String notes : Names.entriesOf(other)) {
        if (Names.last(notes).startsWith(Note.FILE_PREFIX)) {
          Note.readAll(
              notes,
              note -> {
                boolean writes =
                    note.kind() == Note.Kind.WRITABLE || note.kind() == Note.Kind.REPLACED;
                String real =
                    writes && places.isElsewhere(note.subject())
                        ? Names.real(note.subject())
                        : null;
                if (real != null && written.contains(real)) {
                  shared.add(real);
                }
              });
        }
      }
      for (String file : shared) {
        Files.write(markIn(other, file), new byte[0]);
      }
    } catch (IOException e) {
      // It has been sealed meanwhile, and has looked at this run's notes itself.
    }
    return shared;
  }

  private static Path markIn(String attempt, String file) {
    return Path.of(attempt, RunPlaces.SCRATCH + "rival-" + Fingerprint.of(file));
  }
}
