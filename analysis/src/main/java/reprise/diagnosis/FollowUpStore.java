package reprise.diagnosis;

import java.io.IOException;
import java.util.Optional;
import reprise.results.Failure;

/** Where a cell's follow-up runs are kept. */
public interface FollowUpStore {
  /** For runs that belong to no campaign. It goes with a budget of 0. */
  FollowUpStore EMPTY =
      new FollowUpStore() {
        @Override
        public int count() {
          return 0;
        }

        @Override
        public Optional<Trial> find(String name, int run) {
          return Optional.empty();
        }

        @Override
        public void request(String name, FollowUp followUp) {
          throw new UnsupportedOperationException();
        }

        @Override
        public Failure describeFailure(String name, int run) {
          throw new UnsupportedOperationException();
        }
      };

  /** How many have been made. */
  int count() throws IOException;

  /** {@code run} is the ordinary one whose place it takes. */
  Optional<Trial> find(String name, int run) throws IOException;

  /** Leaves all that a job needs to make it. */
  void request(String name, FollowUp followUp) throws IOException;

  Failure describeFailure(String name, int run) throws IOException;
}
