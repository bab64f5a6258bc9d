package reprise.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The tarball, unpacked read-only under a path with spaces, and used by somebody who is not root.
 */
class DistributionIT extends WorkspaceTest {
  private Path home;

  @BeforeEach
  void unpack() throws Exception {
    workspace.shell(
        "mkdir 'my tools' && tar -xzf \"$1\"/reprise-*.tar.gz -C 'my tools' --strip-components 1 &&"
            + " mkdir bin && ln -s '../my tools/bin/reprise' bin && chmod -R a-w 'my tools' &&"
            + " chmod a+rwx . steer",
        Workspace.JAR.getParent().toString());
    Files.delete(workspace.root.resolve("config/reprise/site.yaml"));
    home = workspace.root.resolve("my tools");
    workspace.environment.remove("XDG_CACHE_HOME");
    workspace.environment.put("HOME", workspace.root.toString());
    workspace.environment.merge(
        "PATH", workspace.root.resolve("bin") + ":", (path, own) -> own + path);
    if (System.getProperty("user.name").equals("root")) {
      workspace.prefix.addAll(
          List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
  }

  private static Stream<String> blocks(String page, String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1));
  }

  @Test
  void theTutorialGoesAsItSays() throws Exception {
    Prerequisites.mpi();
    String page = Files.readString(home.resolve("docs/tutorial.md"));

    String out = workspace.shell(blocks(page, "sh").collect(joining()));

    assertThat(out).containsSubsequence(blocks(page, "text").flatMap(String::lines).toList());
    assertThat(workspace.root.resolve("campaign.yaml"))
        .content()
        .contains("my%20tools/schemas/campaign.schema.json");
  }

  @Test
  void itRunsTheQuickstartInAnyLocaleAndAPublishedExperiment() throws Exception {
    Prerequisites.mpi();

    assertThat(
            workspace.shell(
                "LC_ALL=C reprise run 'my tools/campaigns/quickstart.yaml' --runs 2 -o größe;"
                    + " reprise analyze größe -o again >/dev/null; reprise export again distances"
                    + " >a; reprise export größe distances | cmp a -; wc -l <a"))
        .contains("control-p4: deterministic", "Report: größe/report.html")
        .endsWith("\n8\n");
    assertThat(
            workspace.shell(
                "reprise reproduce tpds-amg2013 --runs 2 --set processes=2 --set 'claims=[{zero_at:"
                    + " 1}]'"))
        .contains("Claims that hold: 1 of 1.");
  }

  @Test
  void everyCommandHasAManPageWithAnExampleAndIsCompleted() throws Exception {
    Set<String> commands = new TreeSet<>(Main.commandLine(name -> false).getSubcommands().keySet());
    commands.remove("task");

    assertThat(commands)
        .contains("run")
        .allSatisfy(
            command -> {
              assertThat(
                      Main.commandLine(command::equals)
                          .getSubcommands()
                          .get(command)
                          .getUsageMessage())
                  .contains("Example: reprise " + command);
              assertThat(home.resolve("share/man/man1/reprise-" + command + ".1"))
                  .content()
                  .contains(".nf\n\\&reprise " + command);
              assertThat(home.resolve("share/zsh/site-functions/_reprise"))
                  .content()
                  .contains("  " + command + ") _arguments");
            });
    assertThat(
            workspace.shell(
                "source 'my tools/share/bash-completion/completions/reprise'; set +e;"
                    + " COMP_LINE='reprise run --sch' COMP_WORDS=(reprise run --sch) COMP_CWORD=2;"
                    + " _complete_reprise; echo \"${COMPREPLY[@]}\""))
        .isEqualTo("--scheduler\n");
  }

  @Test
  void colourIsOnlyForATerminalThatWantsIt() throws Exception {
    Prerequisites.programs("script");
    workspace.environment.keySet().removeIf(name -> name.contains("COLOR"));
    workspace.environment.put("TERM", "xterm");

    assertThat(workspace.shell("script -qc 'reprise --help' /dev/null")).contains("\u001b[");
    assertThat(workspace.shell("NO_COLOR=1 script -qc 'reprise --help' /dev/null; reprise --help"))
        .contains("Usage")
        .doesNotContain("\u001b[");
  }

  @Test
  void theNoticesNameEveryLibraryThatSaysItIsInTheJar() throws Exception {
    try (var jar = new ZipFile(home.resolve("lib/reprise.jar").toFile())) {
      assertThat(
              jar.stream()
                  .map(ZipEntry::getName)
                  .filter(name -> name.matches("META-INF/maven/(?!reprise).*/pom.properties")))
          .isNotEmpty()
          .allSatisfy(
              name ->
                  assertThat(home.resolve("THIRD-PARTY.md"))
                      .content()
                      .contains("`" + name.split("/", -1)[3] + "`"));
    }
  }
}
