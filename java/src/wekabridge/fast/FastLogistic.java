package wekabridge.fast;

import java.util.Arrays;
import weka.classifiers.functions.Logistic;
import weka.core.Capabilities;
import weka.core.ConjugateGradientOptimization;
import weka.core.Instances;
import weka.core.Optimization;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.NominalToBinary;
import weka.filters.unsupervised.attribute.RemoveUseless;
import weka.filters.unsupervised.attribute.ReplaceMissingValues;

/**
 * Logistic that finds the same coefficients, bit for bit. The filters and the optimiser are Weka's,
 * and the optimiser is given a {@link Likelihood} that is quicker to evaluate.
 */
public final class FastLogistic extends Logistic implements Accelerator {
  private static final long serialVersionUID = 1L;
  private static final int UNTIL_CONVERGED = -1;
  private static final int CHECKED_ITERATIONS = 5;

  static Logistic like(Logistic stock) {
    return Fields.copy(Logistic.class, stock, new FastLogistic());
  }

  @Override
  public Logistic stock() {
    return Fields.copy(Logistic.class, this, new Logistic());
  }

  /** Not the printing of each step. */
  static boolean handles(Logistic model) {
    return !model.getDebug();
  }

  static void shorten(Logistic model) {
    model.setMaxIts(CHECKED_ITERATIONS);
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    // A new Logistic tests the data even if this one was told not to.
    if (!handles(this) || !new Logistic().getCapabilities().test(data) || !tryToFit(data)) {
      super.buildClassifier(data);
    }
  }

  /** False for too little weight and for scores that overflow, which are Weka's to deal with. */
  private boolean tryToFit(Instances data) throws Exception {
    Instances labelled = new Instances(data);
    labelled.deleteWithMissingClass();
    if (!(labelled.sumOfWeights() > 1)) {
      return false;
    }
    try {
      fit(asNumbers(labelled));
      return true;
    } catch (ArithmeticException overflow) {
      return false;
    }
  }

  /** Fits the three filters through which the model also passes each row that it predicts. */
  private Instances asNumbers(Instances data) throws Exception {
    Filter gaps = new ReplaceMissingValues();
    Filter useless = new RemoveUseless();
    Filter labels = new NominalToBinary();
    Fields.set(this, "m_ReplaceMissingValues", gaps);
    Fields.set(this, "m_AttFilter", useless);
    Fields.set(this, "m_NominalToBinary", labels);
    return through(labels, withoutUseless(useless, through(gaps, data)));
  }

  private static Instances through(Filter filter, Instances data) throws Exception {
    filter.setInputFormat(data);
    return Filter.useFilter(data, filter);
  }

  /**
   * RemoveUseless hashes every cell, only to find the columns that are constant or that have a new
   * label in nearly every row. If none can be of the second kind, a few rows tell it the same.
   */
  private static Instances withoutUseless(Filter useless, Instances data) throws Exception {
    Instances telling = new Instances(data, 0);
    for (int column = 0; column < data.numAttributes(); column++) {
      double first = data.get(0).value(column);
      int other = 0;
      while (other < data.size() - 1 && Double.compare(data.get(other).value(column), first) == 0) {
        other++;
      }
      boolean hasGap = data.get(0).isMissing(column) || data.get(other).isMissing(column);
      if (hasGap || data.attribute(column).numValues() > data.size() / 2) {
        return through(useless, data);
      }
      // Each row goes in twice, so that no column seems to have a new label in every row.
      for (int row : new int[] {0, 0, other, other}) {
        telling.add(data.get(row));
      }
    }
    Instances kept = new Instances(through(useless, telling), data.size());
    kept.addAll(Filter.useFilter(data, (Filter) Fields.get(useless, "m_removeFilter")));
    return kept;
  }

  private void fit(Instances data) throws Exception {
    m_ClassIndex = data.classIndex();
    m_NumClasses = data.numClasses();
    m_NumPredictors = data.numAttributes() - 1;
    Fields.set(this, "m_structure", new Instances(data, 0));

    DesignMatrix table = new DesignMatrix(data);
    StandardScale scale =
        getDoNotStandardizeAttributes()
            ? new StandardScale(data.numAttributes())
            : new StandardScale(table.rows, table.weights);
    for (double[] cells : table.rows) {
      scale.applyTo(cells);
    }

    Likelihood likelihood = new Likelihood(table, m_NumClasses, getRidge());
    Optimization optimiser = optimiserOf(likelihood);
    m_Par = scale.originalCoefficients(minimum(optimiser, likelihood.start()));
    m_LL = -optimiser.getMinFunction();
  }

  private double[] minimum(Optimization optimiser, double[] start) throws Exception {
    double[][] noBounds = new double[2][start.length];
    for (double[] side : noBounds) {
      Arrays.fill(side, Double.NaN);
    }
    boolean hasLimit = getMaxIts() != UNTIL_CONVERGED;
    if (hasLimit) {
      optimiser.setMaxIteration(getMaxIts());
    }
    for (double[] point = start; ; point = optimiser.getVarbValues()) {
      double[] converged = optimiser.findArgmin(point, noBounds);
      if (converged != null || hasLimit) {
        return converged != null ? converged : optimiser.getVarbValues();
      }
    }
  }

  private Optimization optimiserOf(Likelihood likelihood) {
    if (getUseConjugateGradientDescent()) {
      return new ConjugateGradientOptimization() {
        @Override
        protected double objectiveFunction(double[] point) {
          return likelihood.valueAt(point);
        }

        @Override
        protected double[] evaluateGradient(double[] point) {
          return likelihood.gradientAt(point);
        }

        @Override
        public String getRevision() {
          return "";
        }
      };
    }
    return new Optimization() {
      @Override
      protected double objectiveFunction(double[] point) {
        return likelihood.valueAt(point);
      }

      @Override
      protected double[] evaluateGradient(double[] point) {
        return likelihood.gradientAt(point);
      }

      @Override
      public String getRevision() {
        return "";
      }
    };
  }

  /** Weka's refusals name the owner of the capabilities. */
  @Override
  public Capabilities getCapabilities() {
    return stock().getCapabilities();
  }
}
