package wekabridge.bridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;
import weka.core.SerializedObject;

/**
 * Draws row numbers with Weka's own splitting code, run on stand-in rows of (number, class). A fold
 * is drawn when it is asked for, since leave-one-out has as many folds as rows.
 */
public final class Folds {
  private final Instances rows;
  private final int count;
  /** One generator shuffles every training set in turn. These are its states before each fold. */
  private final List<SerializedObject> generators = new ArrayList<>();

  private Folds(Instances rows, int count) {
    this.rows = rows;
    this.count = count;
  }

  /** A class below 0 is missing. Weka does not stratify if the class is numeric. */
  public static Callable<Folds> crossValidation(int[] classes, int count, long seed, boolean stratify) {
    return () -> {
      Random random = new Random(seed);
      Folds folds = new Folds(standIns(classes), count);
      folds.rows.randomize(random);
      if (stratify) {
        folds.rows.stratify(count);
      }
      folds.generators.add(new SerializedObject(random));
      return folds;
    };
  }

  public synchronized int[] training(int fold) throws Exception {
    while (generators.size() <= fold) {
      training(generators.size() - 1);
    }
    Random random = (Random) generators.get(fold).getObject();
    int[] numbers = numbers(rows.trainCV(count, fold, random));
    if (generators.size() == fold + 1) {
      generators.add(new SerializedObject(random));
    }
    return numbers;
  }

  public int[] test(int fold) {
    return numbers(rows.testCV(count, fold));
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
