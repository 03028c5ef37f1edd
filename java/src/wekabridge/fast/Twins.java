package wekabridge.fast;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The rows of a table that have equal predictors, and so are equally far from any query. */
final class Twins {
  /** For each row, an earlier one with the same predictors, or else itself. */
  final int[] first;
  /** For each row, the next one with the same first row, or else 0. */
  private final int[] next;

  Twins(Columns columns) {
    int[] predictors = columns.predictors();
    long[] hashes = new long[columns.size];
    for (int attribute : predictors) {
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = 31 * hashes[row] + Double.hashCode(columns.values[attribute][row]);
      }
    }
    Map<Long, Integer> firstByHash = new HashMap<>();
    first = new int[hashes.length];
    next = new int[hashes.length];
    int[] last = IntStream.range(0, hashes.length).toArray();
    for (int row = 0; row < hashes.length; row++) {
      first[row] = firstByHash.merge(hashes[row], row, Math::min);
      for (int at = 0; at < predictors.length && first[row] != row; at++) {
        double[] column = columns.values[predictors[at]];
        first[row] = column[row] == column[first[row]] ? first[row] : row;
      }
      if (first[row] != row) {
        next[last[first[row]]] = row;
        last[first[row]] = row;
      }
    }
  }

  int[] firstRows() {
    return IntStream.range(0, first.length).filter(row -> first[row] == row).toArray();
  }

  /** These first rows and all their twins, in the table's order. */
  int[] withTwins(int[] firstRows) {
    IntStream.Builder rows = IntStream.builder();
    for (int row : firstRows) {
      do {
        rows.add(row);
        row = next[row];
      } while (row != 0);
    }
    int[] all = rows.build().toArray();
    Arrays.sort(all);
    return all;
  }
}
