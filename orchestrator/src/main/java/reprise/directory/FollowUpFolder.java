package reprise.directory;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import reprise.diagnosis.FollowUp;
import reprise.factor.Factor;
import reprise.factor.Held;
import reprise.files.Folders;
import reprise.files.Publication;
import reprise.text.Spelling;

/** A cell's follow-up runs, and the requests for those still to be made. */
public record FollowUpFolder(Path path) {
  public static final String NAME = "follow-ups";

  /** Of those that have been made, whether they finished or failed. */
  public List<String> names() throws IOException {
    return Folders.names(path).stream().filter(name -> name.matches("\\p{XDigit}{20}")).toList();
  }

  public Path run(String name) {
    return path.resolve(name);
  }

  /**
   * What a job has to know to make one.
   *
   * @param files the folder with its plans and held values
   * @param fixed the factors that are fixed without values
   */
  public record Request(
      Path files, int run, long timeoutMillis, Set<Factor> fixed, Optional<Path> folder) {}

  private Path requestFolder(String name) {
    return path.resolve("requests").resolve(name);
  }

  /** Empty once it has been made. */
  public Optional<Request> requestFor(String name) throws IOException {
    Path files = requestFolder(name);
    try {
      List<String> words = List.of(Files.readString(files.resolve("request.txt")).split("\\s+"));
      Path folder = files.resolve("folder");
      return Optional.of(
          new Request(
              files,
              Integer.parseInt(words.get(0)),
              Long.parseLong(words.get(1)),
              Arrays.stream(Factor.values())
                  .filter(factor -> words.contains(Spelling.normal(factor.name())))
                  .collect(toSet()),
              Optional.ofNullable(
                  Files.exists(folder) ? Path.of(Files.readString(folder)) : null)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /**
   * Leaves all that a job needs to make it.
   *
   * @param timeoutMillis 0 for none
   * @param folder in which it is to be made if that is free; empty for any
   */
  public void request(String name, FollowUp followUp, long timeoutMillis, String folder)
      throws IOException {
    Publication.folder(
        requestFolder(name),
        draft -> {
          String fixed =
              followUp.held().fixed().stream()
                  .map(factor -> Spelling.normal(factor.name()))
                  .collect(joining(" "));
          Files.writeString(
              draft.resolve("request.txt"),
              followUp.run() + " " + timeoutMillis + " " + fixed + "\n");
          if (followUp.plan() != null) {
            followUp.plan().writeInto(draft, followUp.stopsWhereLeft());
          }
          if (!followUp.held().equals(Held.NOTHING)) {
            followUp.held().writeInto(draft.resolve("held"));
          }
          if (!folder.isEmpty()) {
            Files.writeString(draft.resolve("folder"), folder);
          }
        });
  }
}
