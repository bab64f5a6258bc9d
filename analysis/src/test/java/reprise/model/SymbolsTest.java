package reprise.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SymbolsTest {
  @TempDir Path folder;

  private List<String> modulesOnPathThrough(String modules) throws IOException {
    List<CallSite.Frame> frames =
        Arrays.stream(modules.split(" "))
            .<CallSite.Frame>map(module -> new CallSite.Address("/lib/" + module, 0x20))
            .toList();
    return Symbols.of(folder).pathOf(new CallSite("MPI_Recv", frames)).stream()
        .map(SourceFrame::module)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "libc.so.6 libc.so.6",
        "libgomp.so.1.0.0 libc.so.6",
        "libiomp5.so libpthread-2.28.so libc-2.28.so",
        "libstdc++.so.6.0.30 libc.so.6"
      })
  void whatStartsAThreadIsNoPartOfItsPath(String starters) throws IOException {
    assertThat(modulesOnPathThrough("libcurve.so solver " + starters))
        .containsExactly("libcurve.so", "solver");
  }

  @Test
  void aStrippedProgramsPathEndsAtItsOwnCodeThoughTheCLibraryHasNoDebugSymbols()
      throws IOException {
    Files.writeString(
        folder.resolve(Symbols.FILE), "/lib/libc-2.so\0\0" + "10 40 T __libc_start_main\n20 @\n\0");

    assertThat(modulesOnPathThrough("solver libc.so.6 libc-2.so solver")).containsExactly("solver");
  }

  @Test
  void aRuntimeBetweenTheProgramsOwnFramesStays() throws IOException {
    assertThat(modulesOnPathThrough("solver libgomp.so.1 solver"))
        .containsExactly("solver", "libgomp.so.1", "solver");
  }
}
