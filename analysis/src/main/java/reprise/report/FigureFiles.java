package reprise.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import reprise.parallel.Parallel;

/** Saves figures a batch at a time, on all cores. */
final class FigureFiles {
  private static final int BATCH = 100;

  private final Path folder;
  private final List<Figure> unsaved = new ArrayList<>();

  FigureFiles(Path folder) {
    this.folder = folder;
  }

  void add(List<Figure> figures) throws IOException {
    unsaved.addAll(figures);
    if (unsaved.size() > BATCH) {
      flush();
    }
  }

  void flush() throws IOException {
    Parallel.map(
        unsaved,
        figure -> {
          figure.drawing().save(folder, figure.name());
          return figure;
        });
    unsaved.clear();
  }
}
