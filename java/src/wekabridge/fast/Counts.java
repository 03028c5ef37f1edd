package wekabridge.fast;

import weka.classifiers.trees.j48.Distribution;
import weka.core.Utils;

/**
 * Weka's table of weights by branch and class, filled from primitives. Weka's own criteria read it.
 * It keeps four sets of sums, which round differently, so each is summed in Weka's order.
 */
final class Counts extends Distribution {
  private static final long serialVersionUID = 1L;

  /** The unit to which the weights were rounded, or 0 if the sums are Weka's to the last bit. */
  double grain;
  /** The number of rows. Only {@link BlockGrower} and {@link BlockPruner} keep it. */
  int rows;

  Counts(int branches, int classes) {
    super(branches, classes);
  }

  private Counts(Counts split) {
    super(split);
    grain = split.grain;
    rows = split.rows;
  }

  /** With all branches as one. */
  Counts merged() {
    return new Counts(this);
  }

  /** One branch as a table of its own. */
  Counts branch(int branch, int rowsInIt) {
    Counts counts = new Counts(1, numClasses());
    counts.fill(0, m_perClassPerBag[branch], m_perBag[branch]);
    counts.grain = grain;
    counts.rows = rowsInIt;
    return counts;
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

  /** From {@link Units} by branch and class, where each branch ends with its total. */
  void setFrom(long[] table, double unit) {
    int width = m_perClass.length + 1;
    for (int place = 0; place < width; place++) {
      boolean isTotal = place == width - 1;
      long sum = 0;
      for (int branch = 0; branch < m_perBag.length; branch++) {
        long units = table[branch * width + place];
        sum += units;
        if (isTotal) {
          m_perBag[branch] = unit * units;
        } else {
          m_perClassPerBag[branch][place] = unit * units;
        }
      }
      if (isTotal) {
        totaL = unit * sum;
      } else {
        m_perClass[place] = unit * sum;
      }
    }
  }

  void addRows(int branch, Rows more, int[] labels) {
    for (int at = 0; at < more.size(); at++) {
      add(branch, labels[more.numbers[at]], more.weights[at]);
    }
    rows += more.size();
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

  /**
   * How far Weka's value of one of these sums may lie from ours. Each row rounds it at most twice,
   * by at most half of its last place.
   */
  double slackOf(double sum) {
    return grain == 0 ? 0 : rows * (Math.ulp(1.001 * sum) + grain);
  }

  // What follows are Weka's decisions. Each throws a Doubt if rounding could turn it.

  boolean isEmpty() {
    Doubt.unlessClear(totaL - Utils.SMALL, slackOf(totaL));
    return Utils.eq(totaL, 0);
  }

  /** Weka's sum of that class is then the very same number as its total. */
  boolean hasOneClass() {
    int present = 0;
    for (double weight : m_perClass) {
      present += weight > 0 ? 1 : 0;
    }
    return present == 1;
  }

  /** The weight outside the heaviest class. */
  double errors() {
    double most = 0;
    for (int label = 0; grain > 0 && label < m_perClass.length; label++) {
      double weight = m_perClass[label];
      Doubt.unlessClear(weight - most - Utils.SMALL, slackOf(weight) + slackOf(most));
      most = Utils.gr(weight, most) ? weight : most;
    }
    return numIncorrect();
  }

  int heaviestBranch() {
    double most = 0;
    for (double weight : m_perBag) {
      Doubt.unlessClear(most - weight - Utils.SMALL, slackOf(weight) + slackOf(most));
      most = Utils.grOrEq(weight, most) ? weight : most;
    }
    return maxBag();
  }

  double[] branchTotals() {
    return m_perBag;
  }

  double[] classTotals() {
    return m_perClass;
  }
}
