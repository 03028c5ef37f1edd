package wekabridge.fast;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.meta.LogitBoost;
import weka.classifiers.trees.REPTree;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * LogitBoost over REPTree that builds the same trees, bit for bit. Its rounds differ only in the
 * rows' targets and weights, so the table is copied, shuffled and sorted once for them all.
 */
public final class FastLogitBoost extends LogitBoost implements Accelerator {
  private static final long serialVersionUID = 1L;

  /** The second round is the first with uneven weights, and the third inherits from two. */
  private static final int CHECKED_ROUNDS = 3;

  static LogitBoost like(LogitBoost stock) {
    return Fields.copy(LogitBoost.class, stock, new FastLogitBoost());
  }

  @Override
  public LogitBoost stock() {
    return Fields.copy(LogitBoost.class, this, new LogitBoost());
  }

  /** Not the options that give each round other rows, nor those that show or keep the rounds. */
  static boolean handles(LogitBoost model) {
    return model.getClassifier().getClass() == REPTree.class
        && !model.getUseResampling()
        && model.getWeightThreshold() >= 100
        && model.getZMax() > 0
        && !model.getResume()
        && !model.getDebug();
  }

  static void shorten(LogitBoost model) {
    model.setNumIterations(Math.min(model.getNumIterations(), CHECKED_ROUNDS));
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    reset();
    initializeClassifier(data);
    if (m_ZeroR != null || handles(this) && boost()) {
      done();
    } else {
      super.buildClassifier(data);
    }
  }

  /** Returns false for a table that is left to Weka. */
  private boolean boost() throws Exception {
    RegressionTrees trees = m_NumIterations > 0 ? RegressionTrees.on(m_data, (REPTree) m_Classifier) : null;
    if (trees == null) {
      return false;
    }
    double[] rowWeights = m_data.stream().mapToDouble(Instance::weight).toArray();
    while (m_NumGenerated < m_NumIterations) {
      SpareCores.stopIfInterrupted();
      Classifier[] round = new Classifier[m_NumClasses];
      // Of two classes, the second has no tree: its score is the opposite of the first's.
      for (int label = 0; label < (m_NumClasses == 2 ? 1 : m_NumClasses); label++) {
        round[label] = treeFor(label, trees, rowWeights);
      }
      if (!addScores(round)) {
        return false;
      }
      m_Classifiers.add(round);
      m_NumGenerated++;
      double earlierLoss = m_logLikelihood;
      m_logLikelihood = loss(rowWeights);
      if (Math.abs(earlierLoss - m_logLikelihood) < m_Precision) {
        break;
      }
    }
    return true;
  }

  /** One Newton step for a class, as a weighted regression. */
  private REPTree treeFor(int label, RegressionTrees trees, double[] rowWeights) throws Exception {
    double[] targets = new double[rowWeights.length];
    double[] weights = new double[rowWeights.length];
    for (int row = 0; row < targets.length; row++) {
      double truth = m_trainYs[row][label];
      double chance = m_probs[row][label];
      targets[row] = truth == 1 ? Math.min(1 / chance, m_zMax) : Math.max(-1 / (1 - chance), -m_zMax);
      weights[row] = rowWeights[row] * ((truth - chance) / targets[row]);
    }
    double scale = m_sumOfWeights / Utils.sum(weights);
    for (int row = 0; row < weights.length; row++) {
      weights[row] *= scale;
    }
    return trees.fit(targets, weights);
  }

  /** Returns false if a tree has no answer for a row, which is for Weka to complain of. */
  private boolean addScores(Classifier[] round) throws Exception {
    double[] steps = new double[m_NumClasses];
    for (int row = 0; row < m_trainFs.length; row++) {
      for (int label = 0; label < steps.length; label++) {
        Classifier tree = round[label];
        steps[label] = tree == null ? -steps[0] : m_Shrinkage * tree.classifyInstance(m_data.get(row));
        if (Double.isNaN(steps[label])) {
          return false;
        }
      }
      double mean = m_NumClasses == 2 ? 0 : Utils.sum(steps) / m_NumClasses;
      for (int label = 0; label < steps.length; label++) {
        m_trainFs[row][label] += (steps[label] - mean) * (m_NumClasses - 1) / m_NumClasses;
      }
      softmax(m_trainFs[row], m_probs[row]);
    }
    return true;
  }

  private static void softmax(double[] scores, double[] chances) {
    double highest = scores[Utils.maxIndex(scores)];
    Arrays.setAll(chances, label -> Math.exp(scores[label] - highest));
    Utils.normalize(chances);
  }

  private double loss(double[] rowWeights) {
    double loss = 0;
    for (int row = 0; row < rowWeights.length; row++) {
      loss -= rowWeights[row] * Math.log(m_probs[row][Utils.maxIndex(m_trainYs[row])]);
    }
    return loss / m_sumOfWeights;
  }

  /** Weka's refusals name the owner of the capabilities. */
  @Override
  public Capabilities getCapabilities() {
    return stock().getCapabilities();
  }
}
