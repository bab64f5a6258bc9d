package reprise.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reprise.files.BadInputException;
import reprise.files.DamagedFileException;
import reprise.model.Gap;
import reprise.model.RunModel;

class StoredFilesTest {
  private Path file;

  @BeforeTry
  @BeforeEach
  void createFile() throws IOException {
    file = Files.createTempFile("stored", ".bin");
  }

  @AfterTry
  @AfterEach
  void deleteFile() throws IOException {
    Files.delete(file);
  }

  private void damage(byte[] bytes, long seed) throws IOException {
    var random = new Random(seed);
    int at = random.nextInt(bytes.length);
    bytes[at] ^= (byte) (1 + random.nextInt(255));
    Files.write(file, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, at));
  }

  @Property(seed = "2", tries = 500)
  void aDamagedTraceIsNamedAndNeverMisread(@ForAll long seed) throws IOException {
    damage(new SimulatedRun(seed, 3, 30).trace.bytes(), seed);

    assertThatThrownBy(() -> new RunFile(file).readModel())
        .isInstanceOfAny(DamagedFileException.class, BadInputException.class)
        .hasMessageContaining(file.toString());
  }

  private RunFile.Stored store(TraceScript trace) throws IOException {
    return new RunFile(Files.write(file, trace.bytes())).storeIn(file);
  }

  @Property(seed = "3", tries = 300)
  void aDamagedModelIsNamedAndNeverMisread(@ForAll long seed) throws IOException {
    store(new SimulatedRun(seed, 3, 30).trace);
    damage(Files.readAllBytes(file), seed);

    assertThatThrownBy(() -> new RunFile(file).storeIn(file))
        .isInstanceOfAny(DamagedFileException.class, BadInputException.class)
        .hasMessageContaining(file.toString());
  }

  @Property(seed = "4", tries = 30)
  void aStoredRunComesBackEqual(@ForAll long seed) throws IOException {
    TraceScript trace = new SimulatedRun(seed, 4, 200).trace;
    TraceScript.Rank rank = trace.rank(1).at(7);
    rank.gap(Gap.Reason.ONE_SIDED);
    int send = rank.sendSynchronously("MPI_Issend", 0, 2, 9);
    rank.miss("MPI_Test", 5, 1000);
    rank.pick(1, 0, send);
    rank.complete(send);
    IndexedRun run = trace.index();

    RunFile.Stored stored = store(trace);

    assertThat(new RunFile(file).storeIn(file).execution()).isEqualTo(run.execution());
    assertThat(ModelFile.readGraph(file))
        .usingRecursiveComparison()
        .isEqualTo(run.timeline().graph());
    assertThat(rowsOf(stored.origin().readModel()))
        .isEqualTo(rowsOf(run.model()))
        .anyMatch(row -> row.contains("BURST") && row.contains(" 1000,"));
  }

  private static List<String> rowsOf(RunModel run) {
    return run.ranks().stream()
        .flatMap(
            log ->
                IntStream.range(0, log.size())
                    .mapToObj(
                        row ->
                            List.of(
                                    log.operation(row),
                                    log.startsCall(row),
                                    run.sites().get(log.site(row)),
                                    log.start(row),
                                    log.end(row),
                                    log.communicator(row),
                                    log.worldPeer(row),
                                    log.tag(row),
                                    log.amount(row),
                                    log.reference(row))
                                .toString()))
        .toList();
  }

  @Test
  void aGraphOfAnotherAnalysisIsMadeAgainFromTheModel() throws IOException {
    store(new TraceScript(2).message(0, 1));
    byte[] current = Files.readAllBytes(file);
    ByteBuffer older = ByteBuffer.wrap(current.clone());
    int length = older.getInt(12);
    older.put(16 + length - 1, (byte) 1);
    var crc = new CRC32();
    crc.update(older.array(), 16, length);
    Files.write(file, older.putInt(16 + length, (int) crc.getValue()).array());
    assertThat(ModelFile.checkHead(file)).isFalse();

    new RunFile(file).storeIn(file);

    assertThat(file).hasBinaryContent(current);
  }

  @Test
  void anUnknownRemarkIsSkippedAndAnUnknownEventLeavesAGap() {
    var withRemark = new TraceScript(2);
    withRemark.rank(0).unknownNote(20);
    var withEvent = new TraceScript(2);
    withEvent.rank(0).unknownNote(100);

    assertThat(withRemark.message(0, 1).build().execution())
        .isEqualTo(new TraceScript(2).message(0, 1).build().execution());
    assertThat(withEvent.message(0, 1).build().execution().gaps())
        .containsExactly(Gap.of(Gap.Reason.NEWER_TRACER));
  }

  @Test
  void aNewerTraceIsRefusedAsNewerAndNotAsDamaged() throws IOException {
    byte[] bytes = new TraceScript(1).bytes();
    bytes[8] = 99;
    Files.write(file, bytes);

    assertThatThrownBy(() -> new RunFile(file).readModel())
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("format 99")
        .hasMessageContaining("newer Reprise");
  }
}
