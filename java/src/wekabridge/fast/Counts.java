package wekabridge.fast;

import weka.classifiers.trees.j48.Distribution;
import weka.core.Utils;

/**
 * Weka's table of weights by branch and class, filled from primitives. Weka's own criteria read it.
 * It keeps four sets of sums, which round differently, so each is summed in Weka's order.
 */
final class Counts extends Distribution {
  private static final long serialVersionUID = 1L;

  Counts(int branches, int classes) {
    super(branches, classes);
  }

  private Counts(Counts split) {
    super(split);
  }

  /** With all branches as one. */
  Counts merged() {
    return new Counts(this);
  }

  static Counts of(Rows rows, Columns columns) {
    double[] byClass = new double[columns.classes];
    double total = 0;
    for (int at = 0; at < rows.size(); at++) {
      byClass[columns.labels[rows.numbers[at]]] += rows.weights[at];
      total += rows.weights[at];
    }
    Counts counts = new Counts(1, byClass.length);
    counts.fill(0, byClass, total);
    return counts;
  }

  /** Puts everything into one branch of an empty table. */
  void fill(int branch, double[] byClass, double total) {
    System.arraycopy(byClass, 0, m_perClassPerBag[branch], 0, byClass.length);
    System.arraycopy(byClass, 0, m_perClass, 0, byClass.length);
    m_perBag[branch] = total;
    totaL = total;
  }

  void add(int branch, int label, double weight) {
    m_perClassPerBag[branch][label] += weight;
    m_perBag[branch] += weight;
    m_perClass[label] += weight;
    totaL += weight;
  }

  /** Adds a stretch of rows to a branch. Unlike {@link #add}, it sums their total apart. */
  void addRange(int branch, int[] rows, int from, int to, int[] labels, double[] weightOfRow) {
    double[] byClass = m_perClassPerBag[branch];
    double sum = 0;
    for (int at = from; at < to; at++) {
      double weight = weightOfRow[rows[at]];
      byClass[labels[rows[at]]] += weight;
      m_perClass[labels[rows[at]]] += weight;
      sum += weight;
    }
    m_perBag[branch] += sum;
    totaL += sum;
  }

  /** Shares the rows that lack the tested value among the branches, by the branches' sizes. */
  void addUnknowns(Rows rows, double[] column, int[] labels) {
    double[] shares = new double[numBags()];
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = Utils.eq(totaL, 0) ? 1.0 / shares.length : m_perBag[branch] / totaL;
    }
    for (int at = 0; at < rows.size(); at++) {
      if (column[rows.numbers[at]] == Columns.MISSING) {
        int label = labels[rows.numbers[at]];
        m_perClass[label] += rows.weights[at];
        totaL += rows.weights[at];
        for (int branch = 0; branch < shares.length; branch++) {
          m_perClassPerBag[branch][label] += shares[branch] * rows.weights[at];
          m_perBag[branch] += shares[branch] * rows.weights[at];
        }
      }
    }
  }

  /** The part of a row that lacks the tested value which goes down each branch. */
  double[] shares() {
    double[] shares = new double[numBags()];
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = m_perBag[branch] / totaL;
    }
    return shares;
  }

  double[] branchTotals() {
    return m_perBag;
  }

  double[] classTotals() {
    return m_perClass;
  }
}
