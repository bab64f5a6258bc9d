package reprise.scheduler;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import reprise.files.BadInputException;

/** The schedulers on the class path. */
public final class Schedulers {
  public static final String LOCAL = "local";

  private Schedulers() {}

  private static List<Scheduler> all() {
    return ServiceLoader.load(Scheduler.class, Scheduler.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .sorted(Comparator.comparing(Scheduler::name))
        .toList();
  }

  public static Scheduler named(String name) {
    List<Scheduler> all = all();
    return all.stream()
        .filter(scheduler -> scheduler.name().equalsIgnoreCase(name.strip()))
        .findAny()
        .orElseThrow(
            () ->
                new BadInputException(
                    "there is no scheduler '"
                        + name
                        + "'; the choices are "
                        + all.stream().map(Scheduler::name).collect(joining(", "))));
  }

  public static String checkedName(String name) {
    return named(name).name();
  }

  /** The scheduler for a campaign that names none. */
  public static String byDefault(Map<String, String> environment) {
    for (Scheduler scheduler : all()) {
      if (scheduler.isLoginHost(environment)) {
        throw new BadInputException(
            "this host submits to "
                + scheduler.name()
                + ", and a login node is no place for MPI runs. Choose --scheduler "
                + scheduler.name()
                + " or --scheduler local, or set 'scheduler' in the site file.");
      }
    }
    return LOCAL;
  }
}
