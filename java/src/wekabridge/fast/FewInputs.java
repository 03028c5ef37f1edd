package wekabridge.fast;

import java.util.ArrayList;
import java.util.List;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/**
 * A sample for checking a learner whose work grows with the square of its inputs, and which makes an
 * input of each label. The real one may sit behind a filter that spares it most of them.
 */
final class FewInputs {
  private static final int MOST_COLUMNS = 30;
  private static final List<String> LABELS = List.of("a", "b", "c");

  private FewInputs() {}

  /**
   * The first columns and the class, with many labels folded into a few. The weights are scaled to
   * a mean of 1, since Logistic refuses rows whose weights add up to 1 or less.
   */
  static Instances of(Instances sample) {
    int classAt = Math.min(sample.classIndex(), MOST_COLUMNS);
    int[] kept = new int[Math.min(sample.numAttributes(), MOST_COLUMNS + 1)];
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int at = 0; at < kept.length; at++) {
      kept[at] = at == classAt ? sample.classIndex() : at;
      Attribute attribute = sample.attribute(kept[at]);
      String name = attribute.name();
      attributes.add(attribute.isNominal() && attribute.numValues() > LABELS.size()
          ? new Attribute(name, LABELS)
          : attribute.copy(name));
    }
    Instances narrow = new Instances(sample.relationName(), attributes, sample.size());
    narrow.setClassIndex(classAt);
    double meanWeight = sample.sumOfWeights() / sample.size();
    for (Instance row : sample) {
      double[] cells = new double[kept.length];
      for (int at = 0; at < kept.length; at++) {
        double cell = row.value(kept[at]);
        cells[at] = attributes.get(at).isNominal() ? cell % LABELS.size() : cell;
      }
      narrow.add(new DenseInstance(row.weight() / meanWeight, cells));
    }
    return narrow;
  }
}
