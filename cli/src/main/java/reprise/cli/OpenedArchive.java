package reprise.cli;

import java.nio.file.Path;

/**
 * An archive that has been unpacked into a results directory, and its campaign planned for that.
 */
record OpenedArchive(Path output, Path unpacked, PlanOptions.Planned planned) {}
