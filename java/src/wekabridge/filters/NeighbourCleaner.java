package wekabridge.filters;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Utils;

/** Directed under-sampling: removes rows outside the minority, judged by their neighbours. */
public abstract class NeighbourCleaner extends DirectedSampler {
  private static final long serialVersionUID = 1L;

  /** False in a model that was stored without this field. */
  private boolean allClasses;

  abstract int neighbourCount();

  abstract boolean shouldRemove(int row, int[] classes, int[][] neighbours);

  @Override
  List<Instance> resample(Instances training, Survey survey) throws InterruptedException {
    int[] classes = survey.classes;
    int[][] near = Neighbours.nearest(survey.space, Math.min(neighbourCount(), classes.length - 1));
    Set<Integer> cleaned = classesToCut(training, survey.counts).keySet();
    BitSet kept = new BitSet();
    for (int row = 0; row < classes.length; row++) {
      boolean isJudged = allClasses || cleaned.contains(classes[row]);
      kept.set(row, !(isJudged && shouldRemove(row, classes, near)));
    }
    return keeping(training, kept);
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = Collections.list(super.listOptions());
    options.add(new Option("\t" + allClassesTipText(), "A", 0, "-A"));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    setAllClasses(Utils.getFlag('A', options));
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(List.of(super.getOptions()));
    if (allClasses) {
      options.add("-A");
    }
    return options.toArray(new String[0]);
  }

  public String allClassesTipText() {
    return "Clean the smallest class too, as is usual after SMOTE.";
  }

  public boolean getAllClasses() {
    return allClasses;
  }

  public void setAllClasses(boolean value) {
    allClasses = value;
  }
}
