package reprise.toolchain;

import java.io.IOException;
import java.util.function.Consumer;
import reprise.site.Site;
import reprise.storage.Memo;

/** Environments, compilers and launchers, each set up once however many cells share it. */
public final class Toolchains {
  private final Consumer<String> notices;
  private final Memo<Site.Software, JobEnvironment> environments = new Memo<>();
  private final Memo<Site.Software, Compiler> compilers = new Memo<>();
  private final Memo<Site.Software, Launcher> launchers = new Memo<>();

  public Toolchains(Consumer<String> notices) {
    this.notices = notices;
  }

  public JobEnvironment environment(Site.Software software) throws IOException {
    return environments.get(software, JobEnvironment::of);
  }

  public Compiler compiler(Site.Software software) throws IOException {
    return compilers.get(software, key -> new Compiler(key.mpicc(), environment(key), notices));
  }

  public Launcher launcher(Site.Software software) throws IOException {
    return launchers.get(software, key -> Launcher.identify(key.launcher(), environment(key)));
  }
}
