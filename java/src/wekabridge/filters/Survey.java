package wekabridge.filters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;

/**
 * The rows that have a class, as points under SMOTE's distance, by their positions among those rows.
 * Gaps and dates are skipped.
 */
final class Survey {
  final List<Instance> rows = new ArrayList<>();
  final int[] classes;
  final int[] counts;
  final Space space;

  Survey(Instances data) {
    data.stream().filter(row -> !row.classIsMissing()).forEach(rows::add);
    classes = rows.stream().mapToInt(row -> (int) row.classValue()).toArray();
    counts = FirstBatchFilter.classCounts(data);
    space = new Space(data, rows, true);
  }

  int[] where(IntPredicate isWanted) {
    return IntStream.range(0, classes.length).filter(isWanted).toArray();
  }

  int[] membersOf(int label) {
    return where(row -> classes[row] == label);
  }

  /** For each query, its k nearest candidates other than itself, or as many as there are. */
  Nearest[] nearest(int[] queries, int[] candidates, int k) throws InterruptedException {
    boolean isAmongThem = queries.length > 0 && Arrays.binarySearch(candidates, queries[0]) >= 0;
    return Neighbours.among(space, queries, candidates, Math.min(k, candidates.length - (isAmongThem ? 1 : 0)));
  }

  /** For each query, the share of its k nearest rows that have another class. */
  double[] shareOfStrangers(int[] queries, int k) throws InterruptedException {
    Nearest[] found = nearest(queries, where(row -> true), k);
    double[] shares = new double[queries.length];
    for (int at = 0; at < shares.length; at++) {
      int own = classes[queries[at]];
      long strangers = Arrays.stream(found[at].rows).filter(row -> classes[row] != own).count();
      shares[at] = strangers / (double) Math.max(1, found[at].rows.length);
    }
    return shares;
  }
}
