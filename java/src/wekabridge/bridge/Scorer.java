package wekabridge.bridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import weka.classifiers.CostMatrix;
import weka.classifiers.evaluation.Evaluation;
import weka.classifiers.evaluation.ThresholdCurve;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/** Weka's own Evaluation, fed with given predictions. It draws each class's curve only once. */
public final class Scorer extends Evaluation {
  private static final long serialVersionUID = 1L;

  private static final String[] CURVE_COLUMNS = {
    ThresholdCurve.THRESHOLD_NAME, ThresholdCurve.FP_RATE_NAME, ThresholdCurve.TP_RATE_NAME,
    ThresholdCurve.PRECISION_NAME
  };

  private final double[] rocAreas;
  private final double[] prcAreas;
  private final double[][][] curves;

  private Scorer(Instances header, CostMatrix costs) throws Exception {
    super(header, costs);
    rocAreas = new double[m_NumClasses];
    prcAreas = new double[m_NumClasses];
    curves = new double[m_NumClasses][][];
  }

  /**
   * Scores predictions. A class below 0 is missing. {@code trainingSizes} has one row of class
   * weights per fold, and may be empty. {@code costs} is a matrix in Weka's syntax, or null; its
   * expressions refer to {@code costValues}, which has equally many values for each row.
   */
  public static Callable<Scorer> score(
      int classes, int[] actual, double[] scores, double[] weights, int[] folds,
      double[] trainingSizes, String costs, double[] costValues, boolean keepCurves) {
    return () -> {
      int width = costValues.length / Math.max(1, actual.length);
      Instances header = header(classes, width);
      Scorer scorer = new Scorer(header, costs == null ? null : CostMatrix.parseMatlab(costs));
      for (int row = 0; row < actual.length; row++) {
        if (trainingSizes.length > 0 && (row == 0 || folds[row] != folds[row - 1])) {
          Instances training = new Instances(header, classes);
          for (int label = 0; label < classes; label++) {
            training.add(
                scorer.row(new double[0], label, trainingSizes[folds[row] * classes + label]));
          }
          scorer.setPriors(training);
        }
        double[] own = Arrays.copyOfRange(costValues, row * width, (row + 1) * width);
        scorer.evaluateModelOnceAndRecordPrediction(
            Arrays.copyOfRange(scores, row * classes, (row + 1) * classes),
            scorer.row(own, actual[row], weights[row]));
      }
      scorer.drawCurves(keepCurves);
      return scorer;
    };
  }

  /** Scores predicted numbers. {@code means} has, for each row, the mean class of its training rows. */
  public static Callable<Evaluation> scoreNumbers(
      double[] actual, double[] predicted, double[] weights, double[] means) {
    return () -> {
      Instances header = new Instances("predictions", new ArrayList<>(List.of(new Attribute("class"))), 0);
      header.setClassIndex(0);
      Evaluation evaluation = new Evaluation(header);
      evaluation.setDiscardPredictions(true);
      for (int row = 0; row < actual.length; row++) {
        if (row == 0 || means[row] != means[row - 1]) {
          Instances training = new Instances(header, 1);
          training.add(new DenseInstance(1, new double[] {means[row]}));
          evaluation.setPriors(training);
        }
        Instance tested = new DenseInstance(weights[row], new double[] {actual[row]});
        tested.setDataset(header);
        evaluation.evaluateModelOnce(predicted[row], tested);
      }
      return evaluation;
    };
  }

  private static Instances header(int classes, int costColumns) {
    String[] labels = new String[classes];
    Arrays.setAll(labels, Integer::toString);
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int column = 1; column <= costColumns; column++) {
      attributes.add(new Attribute("a" + column));
    }
    attributes.add(new Attribute("class", Arrays.asList(labels)));
    Instances header = new Instances("predictions", attributes, 0);
    header.setClassIndex(costColumns);
    return header;
  }

  private Instance row(double[] costValues, int label, double weight) {
    double[] cells = Arrays.copyOf(costValues, m_Header.numAttributes());
    cells[m_Header.classIndex()] = label < 0 ? Double.NaN : label;
    Instance row = new DenseInstance(weight, cells);
    row.setDataset(m_Header);
    return row;
  }

  private void drawCurves(boolean keep) throws InterruptedException {
    for (int label = 0; label < m_NumClasses; label++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedException();
      }
      Instances curve = new ThresholdCurve().getCurve(m_Predictions, label);
      rocAreas[label] = ThresholdCurve.getROCArea(curve);
      prcAreas[label] = ThresholdCurve.getPRCArea(curve);
      if (keep) {
        curves[label] =
            Arrays.stream(CURVE_COLUMNS)
                .map(name -> curve.attributeToDoubleArray(curve.attribute(name).index()))
                .toArray(double[][]::new);
      }
    }
  }

  @Override
  public double areaUnderROC(int label) {
    return rocAreas[label];
  }

  @Override
  public double areaUnderPRC(int label) {
    return prcAreas[label];
  }

  /** Threshold, FP rate, TP rate and precision at each point of a class's curve. */
  public double[][] curve(int label) {
    return curves[label];
  }
}
