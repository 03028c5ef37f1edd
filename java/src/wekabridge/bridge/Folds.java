package wekabridge.bridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Draws row numbers with Weka's own splitting code, run on stand-in rows of (number, class). */
public final class Folds {
  private Folds() {}

  /** Training and test rows of each fold in turn. A class below 0 is missing. */
  public static Callable<int[][]> crossValidation(int[] classes, int folds, long seed) {
    return () -> {
      Random random = new Random(seed);
      Instances rows = standIns(classes);
      rows.randomize(random);
      rows.stratify(folds);
      int[][] result = new int[2 * folds][];
      for (int fold = 0; fold < folds; fold++) {
        result[2 * fold] = numbers(rows.trainCV(folds, fold, random));
        result[2 * fold + 1] = numbers(rows.testCV(folds, fold));
      }
      return result;
    };
  }

  /** The order in which a percentage split takes the rows. */
  public static int[] shuffled(int size, long seed) {
    Instances rows = standIns(new int[size]);
    rows.randomize(new Random(seed));
    return numbers(rows);
  }

  private static Instances standIns(int[] classes) {
    // Stratifying only compares class values, so they need not be declared.
    List<Attribute> attributes = List.of(new Attribute("row"), new Attribute("class", List.of()));
    Instances rows = new Instances("rows", new ArrayList<>(attributes), classes.length);
    rows.setClassIndex(1);
    for (int row = 0; row < classes.length; row++) {
      double label = classes[row] < 0 ? Double.NaN : classes[row];
      rows.add(new DenseInstance(1, new double[] {row, label}));
    }
    return rows;
  }

  private static int[] numbers(Instances rows) {
    return rows.stream().mapToInt(row -> (int) row.value(0)).toArray();
  }
}
