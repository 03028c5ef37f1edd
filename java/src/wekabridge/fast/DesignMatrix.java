package wekabridge.fast;

import weka.core.Instance;
import weka.core.Instances;

/** A table of numbers as one array for each row, which holds a 1 and then all but the class. */
final class DesignMatrix {
  final double[][] rows;
  final int[] labels;
  final double[] weights;

  /** Every row must have a class. */
  DesignMatrix(Instances data) {
    rows = new double[data.size()][];
    labels = new int[rows.length];
    weights = new double[rows.length];
    for (int at = 0; at < rows.length; at++) {
      Instance row = data.get(at);
      rows[at] = row.toDoubleArray();
      System.arraycopy(rows[at], 0, rows[at], 1, data.classIndex());
      rows[at][0] = 1;
      labels[at] = (int) row.classValue();
      weights[at] = row.weight();
    }
  }

  void fillGapsWithZero() {
    for (double[] cells : rows) {
      for (int at = 0; at < cells.length; at++) {
        cells[at] = Double.isNaN(cells[at]) ? 0 : cells[at];
      }
    }
  }
}
