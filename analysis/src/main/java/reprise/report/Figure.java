package reprise.report;

import java.util.Map;
import reprise.figure.Drawing;

/**
 * A drawing that is part of the report.
 *
 * @param name of its files, without the extension
 * @param tab what its switch on the page says
 */
record Figure(String name, String tab, Drawing drawing) {
  Map<String, Object> view() {
    return Map.of("name", name, "tab", tab, "svg", drawing.svg());
  }
}
