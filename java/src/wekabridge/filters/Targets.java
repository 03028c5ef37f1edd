package wekabridge.filters;

import java.util.Map;
import java.util.TreeMap;

/** The option -targets: classes by their numbers, with or without a size, as in "1:200,3:50". */
final class Targets {
  /** The size of a class that is listed without one. */
  static final int ANY = -1;

  private Targets() {}

  static String checked(String option) {
    String entry = "[1-9][0-9]{0,8}(:[0-9]{1,9})?";
    for (String each : option.split(",", -1)) {
      if (!option.isEmpty() && !each.matches(entry)) {
        throw new IllegalArgumentException("-targets must be like 1,3 or 1:200,3:50, not " + option);
      }
    }
    return option;
  }

  /** The size of each listed class, by its index. */
  static Map<Integer, Integer> read(String option, int classes) {
    Map<Integer, Integer> sizes = new TreeMap<>();
    for (String each : option.isEmpty() ? new String[0] : option.split(",")) {
      String[] parts = each.split(":");
      int number = Integer.parseInt(parts[0]);
      if (number > classes) {
        throw new IllegalArgumentException("-targets names class " + number + " of " + classes + ".");
      }
      sizes.put(number - 1, parts.length > 1 ? Integer.parseInt(parts[1]) : ANY);
    }
    return sizes;
  }
}
