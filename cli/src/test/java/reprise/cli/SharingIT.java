package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reprise.files.Folders;

/** What is meant to be shared holds no secret, and an archive reproduces with what it holds. */
class SharingIT extends WarmWorkspaceTest {
  private void campaign(String text) throws IOException {
    workspace.write("project/c.yaml", text.replace("ROOT", workspace.root.toString()));
  }

  /** Each made-up secret starts with FAKE. */
  private String secretsIn(String archive, String... files) throws Exception {
    workspace.shell(
        "mkdir unzipped && cd unzipped && \"$1\"/bin/jar xf \"../$2\"",
        System.getProperty("java.home"),
        archive);
    return workspace.shell("grep -rao 'FAKE[a-z-]*' unzipped \"$@\" || true", files);
  }

  @Test
  void noSecretReachesAReportOrAnArchiveAndAReproductionAsksForThem() throws Exception {
    Prerequisites.mpi();
    workspace.environment.putAll(
        Map.of("REFERRED", "FAKE-referred'FAKE-quoted", "CI_JOB_TOKEN", "FAKE-inherited"));
    workspace.write("project/login.sh", "export DB_PASSWORD='FAKE-sourced'\n");
    campaign(
        """
        runs: 1
        experiments:
          - name: failing
            tracing: off
            env: {T: "${env.REFERRED}", API_TOKEN: FAKE-literal}
            script: |
              source ./login.sh
              set -x
              false "$T" "$API_TOKEN" "$CI_JOB_TOKEN" "$X" "$DB_PASSWORD" '--secret=FAKE-option'
          - name: finishing
            tracing: off
            launcher: mpirun -x LICENSE_KEY=FAKE-forwarded
            parameters: {access_token: FAKE-parameter}
            command: [sh, -c, 'echo "got $LICENSE_KEY $*"', sh, --password, FAKE-argument, "${access_token}"]
            metrics: {got: 'got (.*)'}
        """);
    workspace.reprise(1, "run", "project/c.yaml", "-o", "out", "--set", "env.X=FAKE-set");
    assertThat(
            workspace.shell(
                "find out/jobs out/store/campaigns -type f -perm /044 | xargs grep -l FAKE ||"
                    + " true"))
        .isEmpty();

    Stream.of("REFERRED", "CI_JOB_TOKEN").forEach(workspace.environment::remove);
    workspace.reprise(1, "analyze", "out", "-o", "again");
    workspace.reprise(0, "archive", "out", "-o", "c.zip");
    assertThat(
            secretsIn(
                "c.zip", "again", "out/report.html", "out/results.json", "out/provenance.json"))
        .isEmpty();
    assertThat(workspace.root.resolve("out/results.json")).content().contains("${env.API_TOKEN}");

    List<String> names =
        List.of(
            "ACCESS_TOKEN",
            "API_TOKEN",
            "DB_PASSWORD",
            "LICENSE_KEY",
            "PASSWORD",
            "REFERRED",
            "SECRET",
            "X");
    assertThat(workspace.reprise(2, "reproduce", "c.zip", "--yes", "-o", "there").err())
        .contains("holds no value for " + String.join(", ", names) + ".");
    names.forEach(name -> workspace.environment.put(name, "my " + name));
    assertThat(workspace.reprise(1, "reproduce", "c.zip", "--yes", "-o", "there").out())
        .contains("failing-p1: cannot be compared, since no run of either finished.")
        .doesNotContain("No finding changed");
    assertThat(
            workspace.shell(
                "cat there/cells/finishing*/run-001/stdout.log"
                    + " there/cells/failing*/failed/*/stderr.log"))
        .contains(
            "got my LICENSE_KEY --password my PASSWORD my ACCESS_TOKEN",
            "'my X' 'my DB_PASSWORD' '--secret=my SECRET'");
  }

  @Test
  void privateFilesArePackedOnlyWhenAskedFor() throws Exception {
    workspace.shell(
        """
        mkdir -p home/.config project/.git; cd home
        echo ': FAKE-sourced' >secrets; echo FAKE-key >key.pem; echo FAKE-hidden >.config/login; echo 1 >table
        chmod 600 secrets key.pem; cd ../project
        echo FAKE-env >.env; echo FAKE-git >.git/config; echo FAKE-own >own; chmod 600 own; ln -s ../home/key.pem link
        echo '{"api_key": "FAKE-setting"}' >settings.json
        """);
    campaign(
        """
        runs: 1
        experiments:
          - {name: a, tracing: off, script: 'source ROOT/home/secrets; cat ../home/{table,.config/login} .env .git/config own link settings.json'}
          - {name: b, tracing: off, command: [/bin/true, --key=ROOT/home/key.pem]}
        """);
    workspace.reprise(0, "run", "project/c.yaml", "-o", "out");

    assertThat(
            workspace
                .reprise(0, "archive", "out", "-o", "c.zip")
                .out()
                .replace(workspace.root + "/", ""))
        .contains(
            "From outside the campaign's folder:\n  home/table\nLeft out",
            "home/key.pem, since it is private",
            "home/secrets, since it is private",
            "project/.env, since it is private",
            "project/settings.json, since it holds the secret API_KEY");
    assertThat(secretsIn("c.zip")).isEmpty();

    workspace.shell("rm -r unzipped");
    workspace.reprise(0, "archive", "out", "-o", "mine.zip", "--include", "home/key.pem");
    assertThat(secretsIn("mine.zip")).hasLineCount(1).contains("FAKE-key");
    assertThat(Folders.isPrivate(workspace.root.resolve("mine.zip"))).isTrue();
  }

  @Test
  void anArchiveReproducesWithWhatItHoldsWhateverLiesInTheOldPlaces() throws Exception {
    String build =
        """
        echo "int value(void) { return $1; }" >value.c
        gcc -shared -fPIC value.c -o project/lib/libvalue.so; cp project/lib/libvalue.so libs/libouter.so
        echo $1 | tee above project/inside >absolute
        """;
    workspace.write(
        "main.c",
        "#include <stdio.h>\nint value(void);\nint main(void) { printf(\"%d\\n\", value()); }");
    workspace.shell(
        "mkdir -p project/lib libs\n"
            + build
            + "gcc main.c -o project/a -Lproject/lib -lvalue"
            + " -Wl,--disable-new-dtags,-rpath,\"$PWD/project/lib\"\n"
            + "gcc main.c -o project/b -Llibs -louter -Wl,-rpath,\"$PWD/libs\"",
        "1");
    campaign(
        """
        runs: 1
        experiments:
          - {name: a, tracing: off, command: ./a}
          - {name: b, tracing: off, command: ./b}
          - {name: c, tracing: off, script: cat ../above ROOT/absolute ROOT/project/inside}
        """);
    workspace.reprise(0, "run", "project/c.yaml", "-o", "out");
    workspace.reprise(0, "archive", "out", "-o", "c.zip");

    for (String change : List.of(build, "rm -r project libs above absolute there")) {
      workspace.shell(change, "2");
      assertThat(workspace.reprise(0, "reproduce", "c.zip", "--yes", "-o", "there").out())
          .contains("No finding changed.");
      assertThat(workspace.shell("cat there/cells/*/run-001/stdout.log"))
          .isEqualTo("1\n".repeat(5));
    }
  }
}
