package wekabridge.fast;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.trees.REPTree;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Fits REPTrees to one table, each time with other targets and weights. A REPTree shuffles its rows
 * by its seed alone, so all these trees grow on the same rows in the same order.
 */
final class RegressionTrees {
  private final REPTree template;
  private final RegressionGrower grower;
  /** The rows that the trees grow on, and those that prune them, by their place in the table. */
  private final int[] growing;
  private final int[] pruning;
  private final Instances heldOut;

  private RegressionTrees(REPTree template, Columns columns, Instances heldOut) throws Exception {
    this.template = template;
    this.heldOut = heldOut;
    grower = new RegressionGrower(columns);
    growing = Arrays.stream(columns.weights).mapToInt(number -> (int) number).toArray();
    pruning = heldOut.stream().mapToInt(row -> (int) row.weight()).toArray();
  }

  /** Null for a table that is left to Weka. */
  static RegressionTrees on(Instances table, REPTree template) throws Exception {
    if (table.checkForStringAttributes() || table.checkForAttributeType(Attribute.RELATIONAL)) {
      return null;
    }
    Instances rows = new Instances(table);
    for (int row = 0; row < rows.size(); row++) {
      rows.get(row).setWeight(row); // which carries its number through Weka's shuffles
    }
    Random random = new Random(template.getSeed());
    rows.randomize(random);
    boolean prunes = !template.getNoPruning();
    Columns columns = Columns.of(prunes ? rows.trainCV(template.getNumFolds(), 0, random) : rows);
    Instances heldOut = prunes ? rows.testCV(template.getNumFolds(), 0) : new Instances(rows, 0);
    return columns == null ? null : new RegressionTrees(template, columns, heldOut);
  }

  REPTree fit(double[] targets, double[] weights) throws Exception {
    REPTree tree = (REPTree) AbstractClassifier.makeCopy(template);
    Object root = grower.grow(tree, picked(targets, growing), picked(weights, growing));
    Fields.set(tree, "m_Tree", root);
    if (!tree.getNoPruning()) {
      for (int at = 0; at < pruning.length; at++) {
        Instance row = heldOut.get(at);
        row.setClassValue(targets[pruning[at]]);
        row.setWeight(weights[pruning[at]]);
      }
      method(root, "insertHoldOutSet", Instances.class).invoke(root, heldOut);
      method(root, "reducedErrorPrune").invoke(root);
      method(root, "backfitHoldOutSet").invoke(root);
    }
    return tree;
  }

  private static double[] picked(double[] values, int[] rows) {
    double[] picked = new double[rows.length];
    for (int at = 0; at < rows.length; at++) {
      picked[at] = values[rows[at]];
    }
    return picked;
  }

  private static Method method(Object node, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    Method method = node.getClass().getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }
}
