package reprise.diagnosis;

import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.files.Fingerprint;
import reprise.replay.ReplayPlan;

/**
 * A run that the analysis asks for.
 *
 * @param run the ordinary run whose number and seed it gets
 * @param plan null if it runs free
 * @param repetition tells apart runs that are meant to be alike
 */
public record FollowUp(
    String purpose, int run, @Nullable ReplayPlan plan, List<Pin> pins, int repetition) {
  /** What a control run keeps from varying. The tracer and the runner know these by name. */
  public enum Pin {
    /** The clock advances by a fixed tick at each reading. */
    CLOCK,
    /** That clock starts from another time. */
    SHIFTED,
    THREADS,
    MEMORY,
    RANDOM
  }

  static FollowUp of(String purpose, Trial base, ReplayPlan plan) {
    return new FollowUp(purpose, base.number(), plan, List.of(), 0);
  }

  /** The same for all that would do the same. */
  public String name() throws IOException {
    MessageDigest digest = Fingerprint.sha256();
    if (plan != null) {
      plan.write(new DigestOutputStream(OutputStream.nullOutputStream(), digest), false);
    }
    return Fingerprint.of(run, HexFormat.of().formatHex(digest.digest()), pins, repetition);
  }
}
