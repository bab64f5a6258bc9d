package reprise.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OriginTest {
  @Test
  void onlyVariablesThatTuneMpiKeepTheirValues() {
    var origin =
        new Origin(
            "",
            "",
            List.of(
                "runs=5",
                "env.TOKEN=abc",
                "melt.env.OMP_PLACES=cores",
                "melt.env={KEY: abc, UCX_TLS: sm}",
                "convenv=1",
                "command=./p --password hunter2 -n 3",
                "launcher=[mpirun, -x, API_TOKEN=a-b-c]"),
            "",
            "",
            List.of(),
            "");

    assertThat(origin.shareableSettings())
        .containsExactly(
            "runs=5",
            "env.TOKEN=${env.TOKEN}",
            "melt.env.OMP_PLACES=cores",
            "melt.env={KEY: \"${env.KEY}\", UCX_TLS: sm}",
            "convenv=1",
            "command=./p --password ${env.PASSWORD} -n 3",
            "launcher=[mpirun, -x, 'API_TOKEN=${env.API_TOKEN}']");
    assertThat(
            MpiVariables.in(
                Map.of(
                    "HOME",
                    "x",
                    "OMPI_MCA_pml",
                    "ob1",
                    "OMPI_MCA_orte_precondition_transports",
                    "x",
                    "I_MPI_AUTH_METHOD",
                    "x")))
        .containsOnlyKeys("OMPI_MCA_pml");
  }
}
