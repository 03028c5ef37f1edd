package wekabridge.fast;

import java.util.IdentityHashMap;
import java.util.Map;
import weka.classifiers.Classifier;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.trees.J48;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * AdaBoostM1 over J48 for a model that is thrown away after its predictions, which are Weka's.
 *
 * <p>Boosting asks a tree only for its class, so the last bits of the tree's counts do not matter, and
 * {@link BlockGrower} may grow it. A tree in which rounding could have turned a decision is grown
 * again with Weka's own sums.
 */
public final class FastAdaBoostM1 extends AdaBoostM1 implements Accelerator {
  private static final long serialVersionUID = 1L;

  /** How many of the trees had to be grown again. */
  public int regrown;

  /** The training rows, for as long as the trees' counts may differ from Weka's. */
  private Instances training;

  static AdaBoostM1 like(AdaBoostM1 stock) {
    return Fields.copy(AdaBoostM1.class, stock, new FastAdaBoostM1());
  }

  @Override
  public AdaBoostM1 stock() {
    return Fields.copy(AdaBoostM1.class, this, new AdaBoostM1());
  }

  static boolean handles(AdaBoostM1 boosting) {
    Classifier base = boosting.getClassifier();
    return (base.getClass() == J48.class || base instanceof FastJ48)
        && FastJ48.handles((J48) base)
        && boosting.getNumIterations() > 1
        && boosting.getWeightThreshold() >= 100
        && !boosting.getUseResampling()
        && !boosting.getResume()
        && !boosting.getDebug();
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    reset();
    initializeClassifier(data);
    Instances rows = m_TrainingData;
    Columns columns = new J48().getCapabilities().test(rows) ? Columns.of(rows) : null;
    if (columns != null && BlockGrower.handles(columns) && boost(columns, rows)) {
      done();
      training = rows;
    } else {
      buildAsWeka(data);
    }
  }

  private void buildAsWeka(Instances data) throws Exception {
    training = null;
    super.buildClassifier(data);
  }

  /** False if only one tree is left, since AdaBoostM1 then gives that tree's own probabilities. */
  private boolean boost(Columns columns, Instances rows) throws Exception {
    double[] weights = columns.weights;
    while (m_NumIterationsPerformed < m_NumIterations) {
      FastJ48 tree = (FastJ48) m_Classifiers[m_NumIterationsPerformed];
      Answer[] answers = answersOf(tree, grow(tree, columns), columns, rows);
      double total = 0;
      double wrong = 0;
      for (int row = 0; row < weights.length; row++) {
        total += weights[row];
        wrong += answers[row].countsAsWrongFor(columns.labels[row]) ? weights[row] : 0;
      }
      double error = wrong / total;
      if (total == 0 || Utils.grOrEq(error, 0.5) || Utils.eq(error, 0)) {
        break;
      }
      double odds = (1 - error) / error;
      m_Betas[m_NumIterationsPerformed++] = Math.log(odds);
      double raised = 0;
      for (int row = 0; row < weights.length; row++) {
        weights[row] *= answers[row].voted == columns.labels[row] ? 1 : odds;
        raised += weights[row];
      }
      for (int row = 0; row < weights.length; row++) {
        weights[row] = weights[row] * total / raised;
      }
    }
    return m_NumIterationsPerformed > 1;
  }

  private Node grow(FastJ48 tree, Columns columns) throws Exception {
    try {
      Node root = tree.growOnBlocks(columns);
      LeafClasses.requireClear(root, columns.labels);
      return root;
    } catch (Doubt doubt) {
      regrown++;
      return tree.growOnRows(columns);
    }
  }

  /** What a tree says of all rows in one leaf. Where classes all but tie, its two answers differ. */
  private static final class Answer {
    final int voted;
    /** The first of the likeliest classes, or -1 if none has any probability. */
    final int likeliest;

    Answer(J48 tree, Instance row) throws Exception {
      voted = (int) tree.classifyInstance(row);
      double[] shares = tree.distributionForInstance(row);
      likeliest = shares[Utils.maxIndex(shares)] > 0 ? Utils.maxIndex(shares) : -1;
    }

    boolean countsAsWrongFor(int label) {
      return likeliest >= 0 && likeliest != label;
    }
  }

  private static Answer[] answersOf(J48 tree, Node root, Columns columns, Instances rows)
      throws Exception {
    Map<Node, Answer> byLeaf = new IdentityHashMap<>();
    Answer[] answers = new Answer[columns.size];
    for (int row = 0; row < answers.length; row++) {
      Node leaf = root.leafOf(row, columns);
      answers[row] = byLeaf.get(leaf);
      if (answers[row] == null) {
        answers[row] = new Answer(tree, rows.get(row));
        byLeaf.put(leaf, answers[row]);
      }
    }
    return answers;
  }

  /** A row that lacks a value goes down several branches, where the counts' last bits do matter. */
  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    if (training != null && row.hasMissingValue()) {
      buildAsWeka(training);
    }
    return super.distributionForInstance(row);
  }

  /** Weka's refusals name the owner of the capabilities. */
  @Override
  public Capabilities getCapabilities() {
    return stock().getCapabilities();
  }
}
