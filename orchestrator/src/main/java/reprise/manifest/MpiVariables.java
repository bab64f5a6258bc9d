package reprise.manifest;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The environment variables that tune MPI, OpenMP or the loader, and those that results may show.
 */
public final class MpiVariables {
  private static final Pattern ALLOWED =
      Pattern.compile(
          "(OMPI_MCA|PMIX_MCA|PRTE_MCA|MPICH|MPIR_CVAR|HYDRA|MV2|MVP|I_MPI|UCX|UCC|HCOLL|FI|PSM2|PAMI|OMP|KMP|GOMP)_\\w+|SLURM_(MPI_TYPE|CPU_BIND)|LOADEDMODULES");

  /** Open MPI's "precondition" is a job's key. Extra arguments can hold anything. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)key|token|secret|pass(?!ive)|pwd|auth|cred|cookie|licen[cs]e|precondition|_uri|args|env_?list|_envs?\\b|agent");

  private static final Pattern ALSO_TUNES =
      Pattern.compile(
          "(OMPI|OPAL|PMIX|PRTE|MPIR|MKL|OPENBLAS|BLIS|GOTO|MALLOC|HWLOC|ROMIO|NCCL|SRUN|LD)_\\w+|GLIBC_TUNABLES");

  /** What a login, a terminal or a job says of itself, and differs each time. */
  private static final Pattern OF_SESSION =
      Pattern.compile(
          "_|PATH|(OLD)?PWD|SHLVL|HOST(NAME)?|MAIL|MOTD_SHOWN|TE?MP(DIR)?|LANG(UAGE)?|LC_\\w+|(COLOR)?TERM\\w*|COLUMNS|LINES|LS_COLORS|PS[0-4]|STY|WINDOW(ID)?|TMUX\\w*|(WAYLAND_)?DISPLAY|XAUTHORITY|KRB5CCNAME|LOADEDMODULES|_LMFILES_|ENVIRONMENT|NCPUS|INVOCATION_ID"
              + "|(SSH|DBUS|GPG|VSCODE|REPRISE|BASH_FUNC|SBATCH|LSB|LSF|LS|PBS|PALS|FLUX|PMI|_+LMOD|_+MODULES)_.*|XDG_(SESSION_\\w+|RUNTIME_DIR|SEAT|VTNR)|_ModuleTable.*|SLURMD?_(?!MPI_TYPE)\\w+"
              + "|(OMPI|PRTE)_MCA_(orte_precondition_transports|plm_slurm_args)|(I_MPI_)?HYDRA_(BOOTSTRAP|LAUNCHER_EXTRA_ARGS|BOOTSTRAP_EXEC_EXTRA_ARGS)");

  private MpiVariables() {}

  /**
   * Whether it counts for every run, since its reader is MPI, the loader or a threading runtime.
   */
  public static boolean tunesRuns(String name) {
    return ALLOWED.matcher(name).matches() || ALSO_TUNES.matcher(name).matches();
  }

  /** Whether it never counts. For PATH, the programs that it leads to count instead. */
  public static boolean isOfSession(String name) {
    return OF_SESSION.matcher(name).matches();
  }

  static boolean isShareable(String name) {
    return ALLOWED.matcher(name).matches() && !SECRET.matcher(name).find();
  }

  public static Map<String, String> in(Map<String, String> environment) {
    Map<String, String> shown = new TreeMap<>(environment);
    shown.keySet().removeIf(name -> !isShareable(name));
    return shown;
  }
}
