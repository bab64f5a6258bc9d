package reprise.manifest;

/** The jobs of each stage start when those of the one before have ended. */
public enum AnalysisStage {
  /** Each job stores the models of its share of the runs. */
  GRAPH("graph"),
  /** Each job measures its share of the slices, and compares its share of the pairs of runs. */
  KERNEL("kernel"),
  /** One job does all that is left, and draws the report. */
  REPORT("analysis");

  final String jobName;

  AnalysisStage(String jobName) {
    this.jobName = jobName;
  }

  /** Of a job. Parts count from 1. */
  public String label(int part) {
    return this == REPORT ? jobName : jobName + "-" + part;
  }
}
