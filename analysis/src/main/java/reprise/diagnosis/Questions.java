package reprise.diagnosis;

import java.util.List;
import java.util.function.UnaryOperator;
import reprise.output.OutputComparer;
import reprise.source.CodeFinder;

/**
 * What a campaign wants to know of a cell.
 *
 * @param outputs compares the results that matter
 * @param namesOutputs whether the campaign says which those are
 * @param lacksResults why not all of them can be compared; empty if they can
 * @param allowed the functions whose differing values are accepted
 * @param seeding such as "${seed}", if each run gets another by design; else empty
 * @param mayExperiment whether there can be any follow-up runs
 * @param hider takes secrets out of what runs have printed
 */
public record Questions(
    OutputComparer outputs,
    boolean namesOutputs,
    String lacksResults,
    List<String> allowed,
    String seeding,
    boolean mayExperiment,
    CodeFinder code,
    UnaryOperator<String> hider) {}
