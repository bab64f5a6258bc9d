package reprise.comparison;

import java.util.List;
import reprise.kernel.Kernel;
import reprise.slice.Slicing;

/**
 * How a cell's runs are compared.
 *
 * @param levels a pattern's level of non-determinism in each slice; empty for other programs
 */
public record ComparisonSettings(List<Kernel> kernels, Slicing slicing, List<Double> levels) {}
