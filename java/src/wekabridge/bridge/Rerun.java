package wekabridge.bridge;

import java.io.File;
import java.io.Reader;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.CostMatrix;
import weka.classifiers.Evaluation;
import weka.classifiers.evaluation.NominalPrediction;
import weka.classifiers.evaluation.Prediction;
import weka.core.Instances;
import weka.core.Utils;

/**
 * A whole experiment by Weka's own reader, folds and Evaluation. It is the check on the other
 * classes of this package, so it must use none of them.
 */
public final class Rerun {
  public final Evaluation evaluation;
  private final Instances data;
  /** The command line for each split, in the order in which they are run. */
  private final String[] schemes;
  private final boolean keepWeightless;
  private int splitsDone;

  public Rerun(Instances data, CostMatrix costs, String[] schemes, boolean keepWeightless)
      throws Exception {
    this.evaluation = new Evaluation(data, costs);
    this.data = data;
    this.schemes = schemes;
    this.keepWeightless = keepWeightless;
  }

  public static Callable<Instances> read(String arff, int classIndex) {
    return () -> {
      try (Reader reader = Files.newBufferedReader(new File(arff).toPath())) {
        Instances data = new Instances(reader);
        data.setClassIndex(classIndex);
        return data;
      }
    };
  }

  public Callable<Void> crossValidate(int folds, long seed) {
    return () -> {
      Random random = new Random(seed);
      boolean isUniform =
          Arrays.stream(schemes).distinct().count() == 1
              && (keepWeightless || data.stream().allMatch(row -> row.weight() > 0));
      if (isUniform) {
        evaluation.crossValidateModel(nextClassifier(), data, folds, random);
        return null;
      }
      Instances rows = new Instances(data);
      rows.randomize(random);
      if (rows.classAttribute().isNominal()) {
        rows.stratify(folds);
      }
      for (int fold = 0; fold < folds; fold++) {
        trainAndTest(rows.trainCV(folds, fold, random), rows.testCV(folds, fold));
      }
      return null;
    };
  }

  public Callable<Void> split(double percent, boolean shuffle, long seed) {
    return () -> {
      Instances rows = new Instances(data);
      if (shuffle) {
        rows.randomize(new Random(seed));
      }
      int size = (int) Math.round(rows.size() * percent / 100);
      trainAndTest(new Instances(rows, 0, size), new Instances(rows, size, rows.size() - size));
      return null;
    };
  }

  public Callable<Void> testOn(Instances test) {
    return () -> trainAndTest(new Instances(data), test);
  }

  /** For a design that Weka does not have. */
  public Callable<Void> testOn(int[] trainingRows, Instances test, int[] testRows) {
    return () -> trainAndTest(picked(data, trainingRows), picked(test, testRows));
  }

  /** For each prediction: its actual class, its decision, its weight, and then its scores. */
  public double[] predictions() {
    int width = 3 + data.numClasses();
    double[] cells = new double[width * evaluation.predictions().size()];
    int start = 0;
    for (Prediction each : evaluation.predictions()) {
      cells[start] = each.actual();
      cells[start + 1] = each.predicted();
      cells[start + 2] = each.weight();
      double[] scores =
          each instanceof NominalPrediction
              ? ((NominalPrediction) each).distribution()
              : new double[] {each.predicted()};
      System.arraycopy(scores, 0, cells, start + 3, width - 3);
      start += width;
    }
    return cells;
  }

  private Void trainAndTest(Instances training, Instances test) throws Exception {
    training.removeIf(row -> !keepWeightless && row.weight() == 0);
    evaluation.setPriors(training);
    Classifier classifier = nextClassifier();
    classifier.buildClassifier(training);
    evaluation.evaluateModel(classifier, test);
    return null;
  }

  private Classifier nextClassifier() throws Exception {
    String[] words = Utils.splitOptions(schemes[splitsDone++]);
    return AbstractClassifier.forName(words[0], Arrays.copyOfRange(words, 1, words.length));
  }

  private static Instances picked(Instances from, int[] rows) {
    Instances picked = new Instances(from, rows.length);
    Arrays.stream(rows).forEach(row -> picked.add(from.get(row)));
    return picked;
  }
}
