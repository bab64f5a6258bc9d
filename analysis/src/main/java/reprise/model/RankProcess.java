package reprise.model;

import java.util.stream.LongStream;
import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.DamagedFileException;

/**
 * The process of a rank, as it stood at {@code MPI_Finalize}.
 *
 * @param clockReadings by the program's main thread, as Reprise 0.2.0 counted them; -1 since the
 *     recorder keeps them all
 * @param threads the program's own
 * @param deviceBuffers how many buffers were not read because they lay on a GPU
 */
public record RankProcess(
    long id,
    long clockReadings,
    long threads,
    boolean hasDigests,
    long deviceBuffers,
    String host) {
  /** In the order of the trace's note. */
  public static RankProcess read(ByteReader in) throws DamagedFileException {
    return new RankProcess(
        in.signed(), in.signed(), in.signed(), in.signed() != 0, in.signed(), in.text());
  }

  void write(ByteWriter out) {
    LongStream.of(id, clockReadings, threads, hasDigests ? 1 : 0, deviceBuffers)
        .forEach(out::signed);
    out.text(host);
  }
}
