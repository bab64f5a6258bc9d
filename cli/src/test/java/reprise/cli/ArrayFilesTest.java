package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.output.Difference;
import reprise.output.OutputComparer;
import reprise.output.RunOutput;
import reprise.stamp.Circumstances;

/** The comparer, on files that h5py, netCDF4 and NumPy wrote. */
class ArrayFilesTest {
  private static final String FIELD =
      " differs in 2 of 200 values, first at [1, 7], by at most 0.5 (relative 0.029)";
  private static final String CUBE =
      " differs in 2 of 378,000 values, first at [41, 5, 69], by at most 0.5 (relative 0.0000019)";

  @TempDir static Path folder;
  private static Path root;

  @BeforeAll
  static void writeFiles() throws Exception {
    Prerequisites.pythonModules("h5py", "netCDF4");
    try (var workspace = new Workspace(folder)) {
      workspace.shell(
          "/usr/bin/python3 \"$1\"", Workspace.RESOURCES.resolve("array_files.py").toString());
      root = workspace.root;
    }
  }

  private static RunOutput run(String side) {
    // Each side's files say that they were made then.
    long made = Instant.parse("2031-01-0" + side.length() + "T10:00:00Z").getEpochSecond();
    return new RunOutput(
        root.resolve(side),
        true,
        Circumstances.UNKNOWN.with(
            List.of(new Circumstances.Span(made, made)), Set.of(), Set.of()));
  }

  private static List<String> against(String side, String file) throws IOException {
    return new OutputComparer(file::equals, List.of())
        .compare(run("first"), run(side)).values().stream()
            .map(difference -> difference.describe(text -> text).substring(file.length() + 2))
            .toList();
  }

  /** Checks first that other bytes with the same content are no difference. */
  private static List<String> changesIn(String file) throws IOException {
    assertThat(
            Files.mismatch(root.resolve("first/work/" + file), root.resolve("same/work/" + file)))
        .isNotNegative();
    assertThat(against("same", file)).isEmpty();
    return against("other", file);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"flat", "deflated", "checked", "lzf", "fixed", "growing", "growing-twice"})
  void howADatasetIsStoredDoesNotCount(String name) throws IOException {
    assertThat(changesIn(name + ".h5")).containsExactly("/g/u" + FIELD);
  }

  @Test
  void arraysOfManyTilesAreComparedHoweverEachIsCut() throws IOException {
    assertThat(changesIn("large.h5")).containsExactly("/u" + CUBE);
    assertThat(changesIn("fortran.npy")).containsExactly("the array" + CUBE);
    assertThat(changesIn("several.npz"))
        .containsExactly("/u" + CUBE, "/words differs in 1 of 2 values, first at [1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sparse", "sparse-fixed", "sparse-deflated"})
  void whatWasNeverWrittenHasTheFillValue(String name) throws IOException {
    assertThat(changesIn(name + ".h5"))
        .containsExactly("/u differs in 1 of 40 values, first at [30], by at most 6 (relative 2)");
  }

  @Test
  void everyKindOfValueIsCompared() throws IOException {
    assertThat(changesIn("types.h5"))
        .containsExactly(
            "/count is 18446744073709551615 against 18446744073709551614, by at most 1 (relative"
                + " 5.4E-20)",
            "/flags differs in 1 of 2 values, first at [1]",
            "/half differs in 1 of 2 values, first at [1], by at most 1 (relative 0.33)",
            "/lists differs in 1 of 2 values, first at [1]",
            "/rows.pos differs in 1 of 12 values, first at [2], by at most 2 (relative 0.5)",
            "/rows.name differs in 1 of 4 values, first at [3]",
            "/title is étoile against étain",
            "/unwritten differs in 5 of 5 values, first at [0], by at most 1 (relative 0.5)",
            "/wide differs in 1 of 2 values, first at [1]",
            "/words differs in 1 of 3 values, first at [2]",
            "/z.i differs in 1 of 2 values, first at [1], by at most 1 (relative 0.2)",
            "/@points_at is /z against /half");
    assertThat(changesIn("rows.npy"))
        .containsExactly(
            "the array.pos differs in 1 of 12 values, first at [2], by at most 2 (relative 0.5)",
            "the array.name differs in 1 of 4 values, first at [3]");
    assertThat(changesIn("swapped.npy")).containsExactly("the array" + FIELD);
  }

  @Test
  void namesShapesTypesAndAttributesCount() throws IOException {
    assertThat(changesIn("structure.h5"))
        .containsExactly(
            "/gone is in only one of the two",
            "/link is a link to /longer against a link to /narrower",
            "/longer has the shape [3] against [4]",
            "/longer@units is m against cm",
            "/narrower has the type float64 against float32",
            "/only is in only one of the two");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"netcdf3_classic", "netcdf3_64bit_offset", "netcdf3_64bit_data", "netcdf4"})
  void allOfNetCdfsFormatsGiveTheSameAnswer(String name) throws IOException {
    assertThat(changesIn(name + ".nc"))
        .containsExactlyInAnyOrder(
            "/level differs in 1 of 60 values, first at [19, 2], by at most 2 (relative 2)",
            "/u" + FIELD,
            "/u@gain is 2.0 against 3.0, by at most 1 (relative 0.33)");
  }

  @Test
  void theRecordsOfASingleVariableAreNotPadded() throws IOException {
    assertThat(changesIn("one-variable.nc"))
        .containsExactly(
            "/step differs in 1 of 3 values, first at [2], by at most 1 (relative 0.2)");
  }

  @Test
  void gzipIsLookedThrough() throws IOException {
    assertThat(changesIn("array.gz")).containsExactly("the array" + FIELD);
    assertThat(changesIn("text.gz"))
        .containsExactly("\"energy 2.0\" against \"energy 2.5\", by at most 0.5 (relative 0.2)");
  }

  @ParameterizedTest
  @CsvSource({
    "szip.h5, szip",
    "committed.h5, committed datatype",
    "growing-sideways.h5, another axis than its first",
    "sparse-growing.h5, parts that were not written",
    "pickled.npy, pickled objects"
  })
  void whatCannotBeReadIsComparedByItsBytesAndSaysWhy(String file, String reason)
      throws IOException {
    assertThat(against("other", file))
        .singleElement()
        .asString()
        .contains("it cannot be read as", reason, "so its bytes were compared");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"netcdf3_classic.nc", "deflated.h5", "swapped.npy", "several.npz", "array.gz"})
  void aFileThatWasCutOffDiffers(String file) throws IOException {
    byte[] whole = Files.readAllBytes(root.resolve("first/work/" + file));
    Path cut = Files.createDirectories(root.resolve("cut/work")).resolve(file);
    var random = new Random(23);
    for (int round = 0; round < 20; round++) {
      Files.write(cut, Arrays.copyOf(whole, random.nextInt(whole.length / 2)));

      assertThat(
              new OutputComparer(file::equals, List.of())
                  .compare(run("first"), run("cut"))
                  .values())
          .isNotEmpty()
          .noneMatch(Difference::isTolerated);
    }
  }
}
