package reprise.secret;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reprise.files.TextFiles;

class FileSecretsTest {
  private static final Secrets NONE_KNOWN = Secrets.noneKnown();

  @TempDir Path folder;

  private static Stream<Arguments> cases(String list) throws IOException {
    return Stream.of(TextFiles.read(Path.of("src/test/resources/secrets", list)).split("(?m)^=== "))
        .skip(1)
        .map(text -> text.split("\n", 2))
        .map(
            parts ->
                Arguments.of(
                    parts[0].replaceFirst(" .*", ""),
                    parts[0].replaceFirst("\\S+ ?", ""),
                    parts[1]));
  }

  static Stream<Arguments> planted() throws IOException {
    return cases("planted.txt");
  }

  static Stream<Arguments> ordinary() throws IOException {
    return cases("ordinary.txt");
  }

  private FileSecrets.Found search(String name, String content) throws IOException {
    Path file = Files.writeString(folder.resolve(name), content);
    return new FileSecrets(NONE_KNOWN, folder, other -> false).of(file, file);
  }

  @ParameterizedTest
  @MethodSource("planted")
  void aSecretKeepsItsFileBackAndIsHiddenWherePrinted(String name, String secret, String content)
      throws IOException {
    for (String lineEnd : List.of("\n", "\r\n")) {
      FileSecrets.Found found = search(name, content.replace("\n", lineEnd));

      assertThat(found.objection()).as(content).isPresent();
      assertThat(NONE_KNOWN.and(found.masks()).hideInOutput("got " + secret + ", result 0.25"))
          .as(content)
          .matches("got \\$\\{env\\.\\w+}, result 0\\.25");
    }
    if (Syntax.isSource(name)) {
      assertThat(NONE_KNOWN.hideInCode(content))
          .doesNotContain(secret)
          .hasLineCount((int) content.lines().count());
    }
  }

  @ParameterizedTest
  @MethodSource("ordinary")
  void ordinaryInputsHoldNoSecret(String name, String none, String content) throws IOException {
    assertThat(
            new SecretFinder(folder)
                .inFile(Path.of(name), content).stream().map(found -> found.valueIn(content)))
        .isEmpty();
    assertThat(search(name, content).objection()).isEmpty();
  }

  @Test
  void aCompiledFileThatIsNamedLikeAMakefileIsNotMadeFromItself() throws IOException {
    Path compiled = Files.copy(Path.of("/bin/true"), folder.resolve("make.o"));

    assertThat(new FileSecrets(NONE_KNOWN, folder, other -> false).of(compiled, compiled))
        .isEqualTo(FileSecrets.Found.NOTHING);
  }

  @Property(seed = "22", tries = 400)
  void anyPasswordInAnyFormatIsHiddenHoweverItIsPrinted(@ForAll long seed) {
    var random = new Random(seed);
    String signs =
        random.nextBoolean() ? "abcdefghijklmnopqrstuvwxyz" : "abcXYZ0189\"'\\&<>#;:=,/ é!@";
    String secret =
        random
            .ints(2 + random.nextInt(30), 0, signs.length())
            .mapToObj(at -> signs.substring(at, at + 1))
            .collect(joining("", "q", "z"));
    String json = StringEscapeUtils.escapeJson(secret);
    String xml = StringEscapeUtils.escapeXml10(secret);
    String name =
        List.of("password", "apiKey", "DB_PASSWD", "client_secret").get(random.nextInt(4));
    List<String> file =
        List.of(
                List.of("a.json", "{\"n\": 1, \"" + name + "\": \"" + json + "\"}"),
                List.of("a.yaml", "db:\n  " + name + ": '" + secret.replace("'", "''") + "'\n"),
                List.of("a.xml", "<db><" + name + ">" + xml + "</" + name + "></db>"),
                List.of("a.xml", "<db n='1' " + name + "=\"" + xml + "\"/>"),
                List.of(
                    "a.c",
                    "char *" + name + " = \"" + StringEscapeUtils.escapeJava(secret) + "\";"),
                List.of("a.nml", "&db " + name + " = \"" + secret.replace("\"", "\"\"") + "\" /"))
            .get(random.nextInt(6));
    Secrets learnt = NONE_KNOWN.and(NONE_KNOWN.masksFor(Path.of(file.get(0)), file.get(1)));

    for (String printed : List.of(secret, json, xml, secret.replace("\"", "\"\""))) {
      assertThat(learnt.hideInOutput("7 " + printed + " 1.5e-3"))
          .as(file.get(1))
          .matches("7 \\$\\{env\\.\\w+} 1\\.5e-3");
    }
  }

  @Test
  void aSecretThatIsPrintedCutShortIsHidden() throws IOException {
    Secrets learnt = NONE_KNOWN.and(search("a.ini", "token = FAKE4f9a71c277b0e5d4").masks());

    assertThat(learnt.hideInOutput("using FAKE4f9a71c2 now")).isEqualTo("using ${env.TOKEN} now");
  }

  @Test
  void whatLooksMadeUpInAPrivateFileNeedsNoName() throws IOException {
    Path file =
        Files.writeString(folder.resolve(".env"), "STORE=x7Kq92mzP\nSTEPS=1000\nMODE=fast\n");

    assertThat(
            NONE_KNOWN
                .and(new FileSecrets(NONE_KNOWN, folder, other -> false).ofPrivate(file))
                .hideInOutput("x7Kq92mzP 1000 fast"))
        .isEqualTo("${env.SECRET} 1000 fast");
  }

  @Test
  void aPasswordOfDigitsLeavesLongerNumbersAlone() throws IOException {
    Secrets learnt = NONE_KNOWN.and(search("a.ini", "password = 4711").masks());

    assertThat(learnt.hideInOutput("0.4711 4711.5 147110 4711."))
        .isEqualTo("0.4711 4711.5 147110 ${env.PASSWORD}.");
  }

  @Test
  void largeAndPackedFilesAreSearchedToTheirEnd() throws IOException {
    byte[] content = ("1.5 2.5\n".repeat(600_000) + "password = swordfish\n").getBytes(UTF_8);
    Path plain = Files.write(folder.resolve("a.dat"), content);
    Path nested = folder.resolve("a.zip.gz");
    try (OutputStream out = Files.newOutputStream(nested);
        var zip = new ZipOutputStream(new GZIPOutputStream(out))) {
      zip.putNextEntry(new ZipEntry("a.dat"));
      zip.write(content);
    }

    assertThat(NONE_KNOWN.objectionTo(plain, plain)).contains("it holds the secret PASSWORD");
    assertThat(NONE_KNOWN.objectionTo(nested, nested)).contains("it holds the secret PASSWORD");
  }

  @Test
  void aFileThatCannotBeSearchedIsNotTakenToBeClean() throws IOException {
    Path wide = Files.writeString(folder.resolve("a.ini"), "password = swordfish", UTF_16);
    Path cut = Files.write(folder.resolve("a.gz"), new byte[] {0x1f, (byte) 0x8b, 8, 0});

    assertThat(new FileSecrets(NONE_KNOWN, folder, other -> false).of(wide, wide).objection())
        .contains("it cannot be searched for secrets: its format is UTF-16");
    assertThat(NONE_KNOWN.objectionTo(cut, cut).orElseThrow()).contains("it does not unpack");
  }
}
