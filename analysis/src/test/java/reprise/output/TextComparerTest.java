package reprise.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextComparerTest {
  private static final List<String> FORMS =
      List.of("step %d energy %s", "%4d %14s", "residual(%d)=%s, falling", "%d,%s");

  private Tolerance tolerance = Tolerance.NONE;
  private List<Pattern> ignored = List.of();

  private Stretch stretch = Stretch.NONE;

  private List<Difference> between(String a, String b) throws IOException {
    Pairing pairing = Occasions.pairing(tolerance, stretch);
    var tally = new LineTally("out", pairing);
    new TextComparer("out", new LineMask(ignored, false), tally).compare(reader(a), reader(b));
    tally.report();
    return List.copyOf(pairing.differences().found().values());
  }

  private static LineReader reader(String text) {
    return new LineReader(new ByteArrayInputStream(text.replace('|', '\n').getBytes(UTF_8)), 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a b; a  b",
        "a b; ab",
        "1 23; 12 3",
        "'x 1'; 'x 1 '",
        "a|b; a||b",
        "a; a|",
        "1 x  2; 3 x 2"
      })
  void spacesCount(String a, String b) throws IOException {
    tolerance = new Tolerance(0, 5);

    assertThat(between(a, b)).anyMatch(difference -> !difference.isTolerated());
  }

  @Test
  void spacesThatMakeUpForANumbersWidthDoNot() throws IOException {
    assertThat(between("x  9.5 y 1.5  z", "x 10.5 y 1.25 z"))
        .extracting(difference -> difference.place().column())
        .containsExactly(0, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          on node9  as 40001.              ; on node10 as 40777.
          /r/attempts/5f3a9c0e11d2b748-000009/w ; /r/attempts/a07be2419cc3f065-000010/w
          in /r/attempts/5f3a9c|0e11d2b748-0|00009/mirror ; in /r/attempts/a07be2|419cc3f065-0|00010/mirror
          1798761598.25 and 1798761598250  ; 1798761603.5 and 1798761603500
          1.798761598E+09                  ; 1.798761603E+09
          out_20261231_235958              ; out_20270101_000003
          ( at 23h59 )                     ; ( at 0h00 )
          6:59:58 PM                       ; 7:00:03 PM
          23:59:58,120 INFO                ; 00:00:03,007 INFO
          2026 12 31 -300 18 59 58 243     ; 2026 12 31 -300 19 0 3 7
          2027-01-01T05:29:58+05:30        ; 2027-01-01T05:30:03+05:30
          the 31st of December             ; the 1st of January
          began Thu Dec 31 23:59:58 2026   ; began Fri Jan  1 00:00:03 2027
          on 31Dec2026 at 23:59: 8         ; on  1Jan2027 at  0: 0:12
          December 31, 2026                ; January 1, 2027
          2026-12-31 or 31.12.2026         ; 2027-01-01 or 1.1.2027
          12/31/2026                       ; 1/1/2027
          """)
  void whatSpellsEachRunsOwnCircumstancesIsNoDifference(String a, String b) throws IOException {
    assertThat(between(a, b)).isEmpty();
    assertThat(between(b, a)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          peaks on 2031-05-04     ; peaks on 2031-07-19
          RA 12:30:05.125         ; RA 17:02:44.500
          23:59:58                ; 00:07:03
          23:59:58,120,5          ; 00:00:03,007,5
          23:59:58 gave 7         ; 00:00:03 gave 8
          23 59                   ; 0 0
          x 23.59                 ; x 0.00
          0.40001                 ; 0.40777
          node9                   ; node11
          """)
  void whatOnlyLooksLikeAStampIsADifference(String a, String b) throws IOException {
    assertThat(between(a, b)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          took 0.148046 s    ; took 0.296092 s     ; SCALED SCALED_PRECISELY
          1688.661 steps/s   ; 844.330 steps/s     ; SCALED SCALED_PRECISELY HALVED
          took 0.07          ; took 0.15           ; SCALED
          took 0.00          ; took 0.01           ; TINY SCALED KEPT
          took 0.000104      ; took 0.000218       ; SCALED_ROUGHLY
          0:41:41            ; 1:23:23             ; SCALED SCALED_PRECISELY
          step 0.250000      ; step 0.500000       ; SCALED
          0h0m40s            ; 0h1m20s             ; SCALED
          took 41.25s        ; took 1m22.50s       ; SCALED SCALED_PRECISELY
          took 850 ms        ; took 1.7 s          ; SCALED
          900 MiB            ; 1.76 GiB            ; SCALED
          spread 12.2        ; spread 17.3         ; KEPT
          found 12           ; found 97            ; ''
          """)
  void doublingIsSeenToThePrintedPrecision(String a, String b, String fits) throws IOException {
    stretch = Stretch.DOUBLED;

    assertThat(between(a, b))
        .singleElement()
        .extracting(
            found ->
                found.figures().fitting().keySet().stream().map(Fit::name).collect(joining(" ")))
        .isEqualTo(fits);
  }

  @ParameterizedTest
  @CsvSource({"0, 4.14, true", "0.00, 4.14, true", "0, 4, false", "1, 4.14, false"})
  void aZeroIsAsPreciseAsTheNumberThatItIsStretchedTo(String a, String b, boolean hasMovedFar)
      throws IOException {
    stretch = Stretch.STRETCHED;

    assertThat(between("took " + a, "took " + b))
        .singleElement()
        .extracting(found -> found.figures().has(Fit.STRETCHED))
        .isEqualTo(hasMovedFar);
  }

  @Test
  void theNumbersOfALineThatHasMovedAreStillCompared() throws IOException {
    assertThat(between("fft 3 0.5|sum 4 0.4|io 1 0.1|", "sum 4 0.4|io 1 0.1|fft 7 0.5|"))
        .extracting(found -> found.place().shape() + " " + found.place().column())
        .containsExactly("fft## -1", "fft## 0");
  }

  @ParameterizedTest
  @CsvSource({
    "1e-17, -3e-17, 1e-8, 0, false",
    "1e-17, -3e-17, 1e-8, 1e-12, true",
    "1000.0, 1000.1, 1e-3, 1e-12, true",
    "1.0, 1.1, 0, 0.1, true",
    "1.0, 1.1000001, 0, 0.1, false",
    "1.0D+02, 100, 0, 0, true",
    "18446744073709551615, 18446744073709551614, 0, 0, false",
    "1e999, 2e999, 0.9, 1, false",
    "0x10, 0x11, 0.9, 100, false",
    "1.5, nan, 0.9, 100, false"
  })
  void eitherBoundOfTheToleranceWillDo(
      String a, String b, double relative, double absolute, boolean passes) throws IOException {
    tolerance = new Tolerance(relative, absolute);

    assertThat(between(a, b)).singleElement().extracting(Difference::isTolerated).isEqualTo(passes);
  }

  @Test
  void eachValueOfAPlaceMayPassByAnotherBound() throws IOException {
    tolerance = new Tolerance(1e-3, 1e-9);

    assertThat(between("1e-12|5000", "2e-12|5001"))
        .singleElement()
        .matches(Difference::isTolerated);
  }

  @Test
  void aLineThatOnlyOneRunHasDoesNotMoveTheOthers() throws IOException {
    assertThat(between("step 1|step 2|step 3|end 5", "step 1|slow disk|step 2|step 3|end 6"))
        .extracting(difference -> difference.describe(text -> text))
        .containsExactly(
            "out: no such line against \"slow disk\"",
            "out: \"end 5\" against \"end 6\", by at most 1 (relative 0.17)");
  }

  @Test
  void ignoredLinesMayComeAndGoButTheOrderOfTheOthersCounts() throws IOException {
    ignored = List.of(Pattern.compile("^note"), Pattern.compile("^$"));

    assertThat(between("note 1|a|b|", "a||note 2|note 3|b|note 4")).isEmpty();
    assertThat(between("note 1|a|b|", "b|a|")).isNotEmpty();
  }

  @Test
  void thePiecesOfALongLineCorrespondThoughItsNumbersHaveOtherWidths() throws IOException {
    tolerance = new Tolerance(1e-3, 0);

    assertThat(between("1.5, ".repeat(200_000), "1.5001, ".repeat(200_000)))
        .isNotEmpty()
        .allMatch(Difference::isTolerated);
  }

  @Test
  void placesAreBoundedAndThoseBeyondStillCount() throws IOException {
    tolerance = new Tolerance(0.6, 0);
    String lines =
        IntStream.range(0, 30_000)
            .mapToObj(
                line ->
                    Integer.toString(line)
                            .chars()
                            .mapToObj(digit -> Character.toString(digit + 17))
                            .collect(joining())
                        + " 1|")
            .collect(joining());

    assertThat(between(lines + "last 1", lines.replace('1', '2') + "last 9"))
        .hasSizeLessThan(30_000)
        .filteredOn(difference -> !difference.isTolerated())
        .hasSize(1);
  }

  @Property(seed = "23", tries = 2000)
  void anyEditIsADifference(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    String letters = "ab 1e-.||";
    String text =
        random
            .ints(random.nextInt(30), 0, letters.length())
            .mapToObj(at -> letters.substring(at, at + 1))
            .collect(joining());
    var edited = new StringBuilder(text);
    for (int edits = random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(edited.length() + 1);
      edited.replace(
          at,
          at + random.nextInt(2),
          random.nextBoolean() ? "" : "" + letters.charAt(random.nextInt(letters.length())));
    }

    assertThat(between(text, edited.toString()).isEmpty())
        .as("%s and %s", text, edited)
        .isEqualTo(text.contentEquals(edited));
  }

  @Property(seed = "23", tries = 30)
  void theLargestDifferenceIsFoundInTextsOfManyBuffers(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    var a = new StringBuilder();
    var b = new StringBuilder();
    double largest = 0;
    String equalLines = "nothing new\n".repeat(random.nextInt(2000));
    for (int line = 0; line < 200; line++) {
      String form = FORMS.get(random.nextInt(FORMS.size())) + "\n";
      double x = random.nextBoolean() ? random.nextInt(9999) / 100.0 : random.nextGaussian() * 1e-5;
      double y = random.nextInt(4) == 0 ? x * random.nextDouble() : x;
      largest = Math.max(largest, Math.abs(x - y));
      a.append(form.formatted(line, x)).append(equalLines);
      b.append(form.formatted(line, y)).append(equalLines);
    }

    assertThat(
            between(a.toString(), b.toString()).stream()
                .mapToDouble(found -> found.deviation().absolute())
                .max())
        .hasValue(largest);
  }
}
