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
 * @param followUps the most that may be made
 * @param hider takes secrets out of what runs have printed
 */
public record Questions(
    OutputComparer outputs,
    boolean namesOutputs,
    String lacksResults,
    List<String> allowed,
    int followUps,
    CodeFinder code,
    UnaryOperator<String> hider) {}
