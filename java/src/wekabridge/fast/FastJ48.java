package wekabridge.fast;

import weka.classifiers.trees.J48;
import weka.core.Capabilities;
import weka.core.Instances;

/** J48 that builds the same tree, bit for bit, on primitive columns. */
public final class FastJ48 extends J48 implements Accelerator {
  private static final long serialVersionUID = 1L;

  static J48 like(J48 stock) {
    return Fields.copy(J48.class, stock, new FastJ48());
  }

  @Override
  public J48 stock() {
    return Fields.copy(J48.class, this, new J48());
  }

  /** Not the options that build another kind of tree, nor those that Weka complains of. */
  static boolean handles(J48 tree) {
    boolean isOtherKind =
        tree.getBinarySplits() || tree.getReducedErrorPruning() || tree.getSaveInstanceData();
    boolean isPruningSound =
        tree.getUnpruned()
            ? tree.getSubtreeRaising() && tree.getConfidenceFactor() == 0.25f
            : tree.getConfidenceFactor() > 0 && tree.getConfidenceFactor() <= 0.5f;
    return !isOtherKind
        && isPruningSound
        && tree.getMinNumObj() >= 1
        && tree.getNumFolds() == 3
        && tree.getSeed() == 1;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    boolean isUsable = handles(this) && new J48().getCapabilities().test(data);
    Columns columns = isUsable ? Columns.of(data) : null;
    if (columns == null) {
      super.buildClassifier(data);
    } else if (columns.hasWholeWeights() && BlockGrower.handles(columns)) {
      growOnBlocks(columns);
    } else {
      growOnRows(columns);
    }
  }

  Node growOnBlocks(Columns columns) throws Exception {
    return finish(new BlockGrower(columns, this).grow(), new BlockPruner(columns, this));
  }

  Node growOnRows(Columns columns) throws Exception {
    return finish(new RowGrower(columns, this).grow(), new RowPruner(columns, this));
  }

  private Node finish(Node root, Pruner pruner) throws Exception {
    pruner.simplify(root);
    m_root = new Emitter(pruner.columns.header, this).treeOf(root);
    return root;
  }

  /** Weka's refusals name the owner of the capabilities. */
  @Override
  public Capabilities getCapabilities() {
    return stock().getCapabilities();
  }
}
