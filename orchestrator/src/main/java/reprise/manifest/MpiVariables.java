package reprise.manifest;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The environment variables that tune MPI, and that results may show. */
public final class MpiVariables {
  private static final Pattern ALLOWED =
      Pattern.compile(
          "(OMPI_MCA|PMIX_MCA|PRTE_MCA|MPICH|MPIR_CVAR|HYDRA|MV2|MVP|I_MPI|UCX|UCC|HCOLL|FI|PSM2|PAMI|OMP|KMP|GOMP)_\\w+|SLURM_(MPI_TYPE|CPU_BIND)|LOADEDMODULES");

  /** Open MPI's "precondition" is a job's key. Extra arguments can hold anything. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)key|token|secret|pass(?!ive)|pwd|auth|cred|cookie|licen[cs]e|precondition|_uri|args|env_?list|_envs?\\b|agent");

  private MpiVariables() {}

  static boolean isShareable(String name) {
    return ALLOWED.matcher(name).matches() && !SECRET.matcher(name).find();
  }

  public static Map<String, String> in(Map<String, String> environment) {
    Map<String, String> shown = new TreeMap<>(environment);
    shown.keySet().removeIf(name -> !isShareable(name));
    return shown;
  }
}
