package reprise.model;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What an MPI function does, as far as the rows of its calls do not say.
 *
 * @param completesInCall whether the sends or the collective that it starts are complete when it
 *     returns
 */
public record MpiFunction(Role role, boolean completesInCall) {
  /** What kind of function it is. For a collective, that is how its data flow. */
  public enum Role {
    SEND,
    RECEIVE,
    /** It knows its message at once, though it may post a receive for it. */
    PROBE,
    /** It picks some requests from a set. */
    PICK,
    BARRIER,
    /** Each rank gets something from every rank that gives anything. */
    ALL_TO_ALL,
    /** Each pair of ranks has an amount of its own, which may be nothing. */
    PAIRWISE,
    FROM_ROOT,
    TO_ROOT,
    /** Each rank gets something from the ranks before it. */
    PREFIX,
    NEIGHBOURS,
    /** It makes communicators from what all their members say. */
    SPLIT,
    OTHER
  }

  private static final Map<String, MpiFunction> TABLE = new HashMap<>();
  private static final MpiFunction UNLISTED = new MpiFunction(Role.OTHER, false);

  static {
    list(
        Role.SEND,
        "Send Bsend Ssend Rsend Sendrecv Sendrecv_replace",
        "Isend Ibsend Issend Irsend Isendrecv Isendrecv_replace");
    list(Role.RECEIVE, "Recv Mrecv", "Irecv Imrecv");
    list(Role.PROBE, "Probe Mprobe", "Iprobe Improbe");
    list(
        Role.PICK,
        "Waitany Waitsome",
        "Testany Testsome Request_get_status_any Request_get_status_some");
    TABLE.put("MPI_Comm_split", new MpiFunction(Role.SPLIT, true));
    list(Role.BARRIER, "Barrier", "Ibarrier");
    list(
        Role.ALL_TO_ALL,
        "Allreduce Allgather Allgatherv Alltoall Reduce_scatter_block",
        "Iallreduce Iallgather Iallgatherv Ialltoall Ireduce_scatter_block");
    list(
        Role.PAIRWISE,
        "Alltoallv Alltoallw Reduce_scatter",
        "Ialltoallv Ialltoallw Ireduce_scatter");
    list(Role.FROM_ROOT, "Bcast Scatter Scatterv", "Ibcast Iscatter Iscatterv");
    list(Role.TO_ROOT, "Reduce Gather Gatherv", "Ireduce Igather Igatherv");
    list(Role.PREFIX, "Scan Exscan", "Iscan Iexscan");
    list(
        Role.NEIGHBOURS,
        "Neighbor_allgather Neighbor_allgatherv Neighbor_alltoall Neighbor_alltoallv"
            + " Neighbor_alltoallw",
        "Ineighbor_allgather Ineighbor_allgatherv Ineighbor_alltoall Ineighbor_alltoallv"
            + " Ineighbor_alltoallw");
  }

  private static void list(Role role, String blocking, String immediate) {
    Arrays.stream(blocking.split(" "))
        .forEach(name -> TABLE.put("MPI_" + name, new MpiFunction(role, true)));
    // A persistent collective is recorded under the name of the function that prepared it.
    Stream.concat(
            Arrays.stream(immediate.split(" ")),
            Arrays.stream(blocking.split(" ")).map(name -> name + "_init"))
        .forEach(name -> TABLE.put("MPI_" + name, new MpiFunction(role, false)));
  }

  /** A large-count function does what the other of its name does. */
  public static MpiFunction named(String name) {
    return TABLE.getOrDefault(
        name.endsWith("_c") ? name.substring(0, name.length() - 2) : name, UNLISTED);
  }

  /** Whether it is a blocking collective in which every rank may have to wait for every other. */
  public boolean synchronises() {
    return completesInCall
        && (role == Role.BARRIER || role == Role.ALL_TO_ALL || role == Role.PAIRWISE);
  }
}
