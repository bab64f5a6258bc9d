package reprise.viewer;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import reprise.graph.IndexedRun;
import reprise.graph.RankClocks;
import reprise.graph.RankIndex;
import reprise.model.MpiLaunch;
import reprise.model.Operation;
import reprise.model.RankLog;
import reprise.model.SourceFrame;

/** Writes a run as Chrome trace JSON, with a track for each rank and a flow for each message. */
public final class PerfettoTrace {
  private final IndexedRun run;
  private final JsonGenerator json;
  private final String[] places;

  private PerfettoTrace(IndexedRun run, JsonGenerator json) {
    this.run = run;
    this.json = json;
    places = new String[run.model().sites().size()];
    Arrays.setAll(
        places,
        site ->
            run.sites().path(site).frames().stream()
                    .map(SourceFrame::toString)
                    .collect(joining(" < "))
                + MpiLaunch.suffixFor(run.sites().path(site).mpiLaunch()));
  }

  public static void write(IndexedRun run, Writer out) throws IOException {
    JsonGenerator json = new JsonFactory().createGenerator(out);
    var trace = new PerfettoTrace(run, json);
    long[] offsets = RankClocks.offsetsOf(run.matched());
    long end = TimedCall.endOf(run, offsets);
    json.writeStartObject();
    json.writeStringField("displayTimeUnit", "ns");
    json.writeArrayFieldStart("traceEvents");
    for (RankIndex rank : run.ranks()) {
      trace.nameTrack(rank);
      for (Map.Entry<Integer, List<TimedCall>> thread :
          TimedCall.byThread(rank.log, offsets[rank.rank], end).entrySet()) {
        for (TimedCall call : thread.getValue()) {
          trace.addCall(rank, thread.getKey(), call);
        }
      }
    }
    json.writeEndArray();
    json.writeEndObject();
    json.writeRaw('\n');
    json.flush();
  }

  /** Perfetto takes the number 0 for the kernel's own. */
  private void startEvent(String phase, String name, RankIndex rank, int thread)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("ph", phase);
    json.writeStringField("name", name);
    json.writeNumberField("pid", rank.rank + 1);
    json.writeNumberField("tid", (long) thread * run.ranks().size() + rank.rank + 1);
  }

  private void nameTrack(RankIndex rank) throws IOException {
    startEvent("M", "process_name", rank, 0);
    json.writeObjectFieldStart("args");
    json.writeStringField("name", "rank " + rank.rank);
    json.writeEndObject();
    json.writeEndObject();
  }

  private void addCall(RankIndex rank, int thread, TimedCall call) throws IOException {
    RankLog log = rank.log;
    int[] events = Arrays.stream(call.rows()).filter(rank::isVertex).toArray();
    startEvent("X", run.sites().path(call.site()).function(), rank, thread);
    writeMicros("ts", call.start());
    writeMicros("dur", call.end() - call.start());
    json.writeObjectFieldStart("args");
    json.writeStringField("at", places[call.site()]);
    json.writeNumberField("bytes", Arrays.stream(events).mapToLong(log::amount).sum());
    if (events.length == 1
        && log.operation(events[0]).hasEnvelope()
        && log.worldPeer(events[0]) >= 0) {
      json.writeNumberField(
          log.operation(events[0]) == Operation.COLLECTIVE ? "root" : "peer",
          log.worldPeer(events[0]));
    }
    json.writeEndObject();
    json.writeEndObject();
    for (int row : events) {
      addFlow(rank, thread, row, call);
    }
  }

  /** An end of a flow belongs to the call that its time lies in. */
  private void addFlow(RankIndex rank, int thread, int row, TimedCall call) throws IOException {
    int vertex = rank.position(row);
    int partner = run.timeline().events().partners()[vertex];
    if (partner < 0) {
      return;
    }
    boolean isSend = rank.log.operation(row).isSend();
    startEvent(isSend ? "s" : "f", "message", rank, thread);
    json.writeStringField("cat", "mpi");
    json.writeNumberField("id", isSend ? vertex : partner);
    json.writeStringField("bp", "e");
    writeMicros("ts", isSend ? call.start() + 1 : call.end() - 1);
    json.writeEndObject();
  }

  private void writeMicros(String field, long nanos) throws IOException {
    json.writeNumberField(field, BigDecimal.valueOf(nanos, 3));
  }
}
