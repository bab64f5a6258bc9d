package reprise.profile;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.DamagedFileException;

/** Adds up where the time of ranks goes, in nanoseconds. */
public final class TimeTotals {
  private static final int MOST_CALLS = 20;

  private record AtCall(long waiting, long transfer) {
    AtCall plus(AtCall other) {
      return new AtCall(waiting + other.waiting, transfer + other.transfer);
    }
  }

  private final Map<String, AtCall> calls = new TreeMap<>();
  private long computing;

  public TimeTotals(long computing) {
    this.computing = computing;
  }

  public void add(String call, long waiting, long transfer) {
    calls.merge(call, new AtCall(waiting, transfer), AtCall::plus);
  }

  void add(TimeTotals other) {
    computing += other.computing;
    other.calls.forEach((call, time) -> calls.merge(call, time, AtCall::plus));
  }

  Profile.TimeUse meanOver(long ranks) {
    double unit = 1e9 * (double) ranks;
    List<Profile.CallTime> all =
        calls.entrySet().stream()
            .map(
                call ->
                    new Profile.CallTime(
                        call.getKey(),
                        (double) call.getValue().waiting() / unit,
                        (double) call.getValue().transfer() / unit))
            .sorted(Comparator.comparingDouble(Profile.CallTime::seconds).reversed())
            .toList();
    return new Profile.TimeUse(
        (double) computing / unit,
        all.stream().mapToDouble(Profile.CallTime::waiting).sum(),
        all.stream().mapToDouble(Profile.CallTime::transfer).sum(),
        all.stream().limit(MOST_CALLS).toList());
  }

  void writeTo(ByteWriter out) {
    out.unsigned(computing);
    out.unsigned(calls.size());
    calls.forEach(
        (call, time) -> {
          out.text(call);
          out.unsigned(time.waiting());
          out.unsigned(time.transfer());
        });
  }

  static TimeTotals read(ByteReader in) throws DamagedFileException {
    var totals = new TimeTotals(in.unsigned());
    for (int left = in.count(); left > 0; left--) {
      totals.add(in.text(), in.unsigned(), in.unsigned());
    }
    return totals;
  }
}
