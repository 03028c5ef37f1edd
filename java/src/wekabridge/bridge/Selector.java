package wekabridge.bridge;

import java.lang.reflect.Field;
import java.util.BitSet;
import java.util.concurrent.Callable;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.ASSearch;
import weka.attributeSelection.AttributeSelection;
import weka.attributeSelection.SubsetEvaluator;
import weka.core.Instances;

/** Weka's attribute selection as tasks, with the values that it otherwise only prints. */
public final class Selector extends AttributeSelection {
  private static final long serialVersionUID = 1;

  /** The sums of the merits, the ranks and their squares, or else the number of folds. */
  public double[][] tallies;

  public Selector(ASEvaluation evaluator, ASSearch search) {
    setEvaluator(evaluator);
    setSearch(search);
  }

  /** Selects on all rows, and gives Weka's text. */
  public Callable<String> onAll(Instances data) {
    return () -> {
      SelectAttributes(data);
      return toResultsString();
    };
  }

  /** Selects on each fold's training rows, and gives Weka's text. The seed is only printed. */
  public Callable<String> byFold(Instances data, int[][] folds, int seed) {
    return () -> {
      setFolds(folds.length);
      setSeed(seed);
      for (int[] rows : folds) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedException();
        }
        selectAttributesCVSplit(Learning.subset(data, rows));
      }
      // Some versions of Weka turn the sums into means as they print them.
      double[][] sums = m_doRank ? m_rankResults : new double[][] {m_subsetResults};
      tallies = Learning.copy(sums, double[][].class);
      return CVResultsString();
    };
  }

  /** What Weka's command line does, which draws the folds itself. With 0, there are none. */
  public static Callable<String> stock(
      ASEvaluation evaluator, ASSearch search, Instances data, int folds, int seed) {
    return () -> {
      AttributeSelection selection = new AttributeSelection();
      selection.setEvaluator(evaluator);
      selection.setSearch(search);
      selection.setXval(folds > 0);
      selection.setFolds(folds);
      selection.setSeed(seed);
      selection.SelectAttributes(data);
      return selection.toResultsString();
    };
  }

  /** The merit of each attribute as a subset of its own; the class gets 0. */
  public static Callable<double[]> meritsAlone(ASEvaluation evaluator, Instances data) {
    return () -> {
      evaluator.buildEvaluator(data);
      double[] merits = new double[data.numAttributes()];
      for (int i = 0; i < merits.length; i++) {
        if (i != data.classIndex()) {
          BitSet alone = new BitSet(merits.length);
          alone.set(i);
          merits[i] = ((SubsetEvaluator) evaluator).evaluateSubset(alone);
        }
      }
      return merits;
    };
  }

  /** The columns that the results refer to. A transformer has made its own. */
  public Instances header() {
    return new Instances(m_trainInstances, 0);
  }

  public boolean ranks() {
    return m_doRank;
  }

  /** The merit of the best subset, or NaN. No interface has it, but searches name it alike. */
  public double merit() throws IllegalAccessException {
    for (Class<?> type = m_searchMethod.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals("m_bestMerit")) {
          field.setAccessible(true);
          return field.getDouble(m_searchMethod);
        }
      }
    }
    return Double.NaN;
  }
}
