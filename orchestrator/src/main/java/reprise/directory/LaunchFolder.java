package reprise.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reprise.files.Folders;
import reprise.files.Json;
import reprise.files.Publication;
import reprise.manifest.Intent;
import reprise.manifest.Launch;
import reprise.text.Spelling;

/** One folder under {@code jobs/}: a launch's records, scripts and logs. */
public final class LaunchFolder {
  private static final String LAUNCH = "launch.json";
  private static final String INTENT = "intent.json";

  /** Facts about a launch that are recorded by an empty file. */
  public enum Flag {
    /** The submitter has done all that it could. */
    SUBMITTED,
    CANCELLED
  }

  private final Path path;
  private final int number;
  private @Nullable Launch launch;
  private @Nullable Intent intent;

  public LaunchFolder(Path path, int number) {
    this.path = path;
    this.number = number;
  }

  public static String relativePath(int number) {
    return String.format(Locale.ROOT, "jobs/%04d", number);
  }

  /** Creates the folder with all its files at once. Returns false if another launch was first. */
  public boolean claim(
      Launch record, Intent wanted, Map<String, String> scripts, LaunchSecrets secrets)
      throws IOException {
    Publication.folder(
        path,
        draft -> {
          if (secrets.areWrittenOut()) {
            Folders.makePrivate(draft);
          }
          Files.writeString(
              Folders.makePrivate(Files.createFile(draft.resolve(LaunchSecrets.FILE))),
              Json.text(secrets));
          Files.writeString(draft.resolve(LAUNCH), Json.text(record));
          Files.writeString(draft.resolve(INTENT), Json.text(wanted));
          for (Map.Entry<String, String> script : scripts.entrySet()) {
            Files.writeString(draft.resolve(script.getKey()), script.getValue());
          }
          // Their own modes go with them when they are copied elsewhere.
          for (String name : secrets.areWrittenOut() ? Folders.names(draft) : List.<String>of()) {
            Folders.makePrivate(draft.resolve(name));
          }
        });
    return launch().equals(record);
  }

  public Path path() {
    return path;
  }

  public int number() {
    return number;
  }

  public synchronized Launch launch() throws IOException {
    if (launch == null) {
      launch = Json.read(path.resolve(LAUNCH), Launch.class, Launch.FORMAT);
    }
    return launch;
  }

  public synchronized Intent intent() throws IOException {
    if (intent == null) {
      intent = Json.read(path.resolve(INTENT), Intent.class, Intent.FORMAT);
    }
    return intent;
  }

  /** Reprise 0.1.0 noted none, and hid none in its reports. */
  public boolean hasNotedSecrets() {
    return Files.exists(path.resolve(LaunchSecrets.FILE));
  }

  public boolean has(Flag flag) {
    return Files.exists(path.resolve(Spelling.normal(flag.name())));
  }

  public void raise(Flag flag) throws IOException {
    Files.writeString(path.resolve(Spelling.normal(flag.name())), "");
  }

  public void recordId(Launch.Job job, String id) throws IOException {
    Publication.text(path.resolve(job.label() + ".id"), id + "\n");
  }

  public Optional<String> id(Launch.Job job) throws IOException {
    return id(job.label());
  }

  public Optional<String> id(String label) throws IOException {
    Path file = path.resolve(label + ".id");
    return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
  }

  public Path log(Launch.Job job, int element) {
    return path.resolve(job.label() + (element == 0 ? "" : "." + element) + ".log");
  }

  /** Empty while the element has not stopped by itself. Element 0 does the work of all. */
  public Optional<JobEnd> end(Launch.Job job, int element) throws IOException {
    Optional<JobEnd> own = JobEnd.read(endFile(job.label(), element));
    return own.isPresent() || element == 0 ? own : end(job, 0);
  }

  public void recordEnd(String label, JobEnd end) throws IOException {
    end.write(endFile(label, 0));
  }

  private Path endFile(String label, int element) {
    return JobEnd.fileIn(path, label, element);
  }

  /** Links to the report that this launch's analysis drew. */
  public Path reportLink() {
    return path.resolve("report");
  }
}
