package reprise.cli;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** For a test that takes long for what it adds to the others. It runs with LONG_TESTS=true. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfEnvironmentVariable(named = TakesLong.SWITCH, matches = "true")
@interface TakesLong {
  String SWITCH = "LONG_TESTS";
}
