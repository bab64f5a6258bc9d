package reprise.report;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import reprise.comparison.DistanceFile;
import reprise.results.CellResult;
import reprise.results.Results;

/** All distances as CSV. Cell and kernel ids hold nothing that needs quoting. */
public final class DistanceTable {
  private DistanceTable() {}

  public static void write(Path resultsDirectory, Results results, Writer out) throws IOException {
    out.write("cell,kernel,slice,run_a,run_b,distance\n");
    for (CellResult cell : results.cells()) {
      if (cell.distances() != null) {
        DistanceFile.read(
            resultsDirectory.resolve(cell.distances()),
            (kernel, slice, runA, runB, distance) ->
                out.write(
                    cell.id() + "," + kernel + "," + slice + "," + runA + "," + runB + ","
                        + distance + "\n"));
      }
    }
  }
}
