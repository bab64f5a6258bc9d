package reprise.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reprise.storage.BadInputException;
import reprise.storage.DamagedFileException;
import reprise.trace.Gap;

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

    assertThatThrownBy(() -> GraphBuilder.build(file))
        .isInstanceOfAny(DamagedFileException.class, BadInputException.class)
        .hasMessageContaining(file.toString());
  }

  @Property(seed = "3", tries = 300)
  void aDamagedGraphIsNamedAndNeverMisread(@ForAll long seed) throws IOException {
    GraphFile.publish(file, new SimulatedRun(seed, 3, 30).trace.build());
    damage(Files.readAllBytes(file), seed);

    assertThatThrownBy(() -> GraphFile.readExecution(file))
        .isInstanceOfAny(DamagedFileException.class, BadInputException.class)
        .hasMessageContaining(file.toString());
  }

  @Property(seed = "4", tries = 50)
  void aStoredGraphComesBackEqual(@ForAll long seed) throws IOException {
    TraceScript trace = new SimulatedRun(seed, 4, 200).trace;
    trace.rank(1).gap(Gap.Reason.ONE_SIDED);
    RunGraph run = trace.build();
    GraphFile.publish(file, run);

    assertThat(GraphFile.readExecution(file)).isEqualTo(run.execution());
    assertThat(GraphFile.readGraph(file)).usingRecursiveComparison().isEqualTo(run.graph());
  }

  @Test
  void aNewerTraceIsRefusedAsNewerAndNotAsDamaged() throws IOException {
    byte[] bytes = new TraceScript(1).bytes();
    bytes[8] = 99;
    Files.write(file, bytes);

    assertThatThrownBy(() -> GraphBuilder.build(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("format 99")
        .hasMessageContaining("newer Reprise");
  }
}
