package reprise.manifest;

import java.util.List;
import reprise.campaign.Step;
import reprise.campaign.Text;

/**
 * A user's step, with its program found and its files stored.
 *
 * @param inputs a folder of the results directory to copy into the step's own; empty for none
 */
public record PlannedStep(
    String name,
    Step.After after,
    String fingerprint,
    String executable,
    List<Text> arguments,
    String inputs) {}
