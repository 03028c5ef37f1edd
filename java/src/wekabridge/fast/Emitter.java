package wekabridge.fast;

import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.ModelSelection;
import weka.classifiers.trees.j48.NoSplit;
import weka.core.Instances;

/** Turns a finished tree into Weka's own objects, with every field as Weka would leave it. */
final class Emitter {
  private final J48 options;
  // All nodes share these two, as in Weka, which a serialised model shows.
  private final Instances header;
  private final ModelSelection selection;

  Emitter(Instances header, J48 options) {
    this.header = header;
    this.options = options;
    selection =
        new C45ModelSelection(
            options.getMinNumObj(),
            null,
            options.getUseMDLcorrection(),
            options.getDoNotMakeSplitPointActualValue());
  }

  ClassifierTree treeOf(Node node) throws Exception {
    ClassifierTree tree =
        new C45PruneableClassifierTree(
            selection,
            !options.getUnpruned(),
            options.getConfidenceFactor(),
            options.getSubtreeRaising(),
            true,
            options.getCollapseTree());
    Fields.set(tree, "m_train", header);
    Fields.set(tree, "m_isLeaf", node.isLeaf());
    Fields.set(tree, "m_isEmpty", node.isEmpty);
    Fields.set(tree, "m_localModel", node.isLeaf() ? new NoSplit(node.counts) : testOf(node));
    if (!node.isLeaf()) {
      ClassifierTree[] children = new ClassifierTree[node.children.length];
      for (int branch = 0; branch < children.length; branch++) {
        children[branch] = treeOf(node.children[branch]);
      }
      Fields.set(tree, "m_sons", children);
    }
    return tree;
  }

  private C45Split testOf(Node node) throws ReflectiveOperationException {
    Split split = node.split;
    C45Split test =
        new C45Split(
            split.attribute, options.getMinNumObj(), split.nodeWeight, options.getUseMDLcorrection());
    Fields.set(test, "m_complexityIndex", split.branches);
    Fields.set(test, "m_numSubsets", split.branches);
    Fields.set(test, "m_index", split.alternatives);
    Fields.set(test, "m_splitPoint", split.point);
    Fields.set(test, "m_infoGain", split.gain);
    Fields.set(test, "m_gainRatio", split.gainRatio);
    test.setDistribution((Distribution) node.counts.clone()); // the clone is a plain Distribution
    return test;
  }
}
