package wekabridge.filters;

import java.util.List;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SingleIndex;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.SupervisedFilter;

/** A filter that resamples its first batch, the training rows, and lets later batches through. */
public abstract class FirstBatchFilter extends Filter implements SupervisedFilter {
  private static final long serialVersionUID = 1L;

  /** Returns the rows that replace the training rows. */
  protected abstract List<Instance> resample(Instances training) throws Exception;

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    result.disableAll();
    result.enable(Capability.NUMERIC_ATTRIBUTES);
    result.enable(Capability.DATE_ATTRIBUTES);
    result.enable(Capability.NOMINAL_ATTRIBUTES);
    result.enable(Capability.MISSING_VALUES);
    result.enable(Capability.NOMINAL_CLASS);
    result.enable(Capability.MISSING_CLASS_VALUES);
    return result;
  }

  @Override
  public boolean setInputFormat(Instances format) throws Exception {
    super.setInputFormat(format);
    setOutputFormat(format);
    return true;
  }

  @Override
  public boolean input(Instance row) {
    if (getInputFormat() == null) {
      throw new IllegalStateException("No input instance format defined");
    }
    if (m_NewBatch) {
      resetQueue();
      m_NewBatch = false;
    }
    if (m_FirstBatchDone) {
      push(row);
    } else {
      bufferInput(row);
    }
    return m_FirstBatchDone;
  }

  @Override
  public boolean batchFinished() throws Exception {
    if (getInputFormat() == null) {
      throw new IllegalStateException("No input instance format defined");
    }
    if (!m_FirstBatchDone) {
      for (Instance row : resample(getInputFormat())) {
        push(row, false);
      }
    }
    flushInput();
    m_NewBatch = true;
    m_FirstBatchDone = true;
    return numPendingOutput() != 0;
  }

  /** The class that a -C option names: 1-based, "first", "last", or 0 for the smallest. */
  static int chosenClass(String option, Instances data) {
    if (!option.equals("0")) {
      SingleIndex index = new SingleIndex(option);
      index.setUpper(data.numClasses() - 1);
      return index.getIndex();
    }
    int[] counts = classCounts(data);
    int smallest = 0;
    for (int label = 1; label < counts.length; label++) {
      if (counts[label] > 0 && (counts[smallest] == 0 || counts[label] < counts[smallest])) {
        smallest = label;
      }
    }
    return smallest;
  }

  /** The class that a -positive option names, or the smallest if it names none that has rows. */
  public static int minorityClass(String option, Instances data) {
    int label = chosenClass(option.isEmpty() ? "0" : option, data);
    return classCounts(data)[label] > 0 ? label : chosenClass("0", data);
  }

  static int[] classCounts(Instances data) {
    int[] counts = new int[data.numClasses()];
    for (Instance row : data) {
      if (!row.classIsMissing()) {
        counts[(int) row.classValue()]++;
      }
    }
    return counts;
  }

  static double checkedRatio(double value) {
    if (!(value >= 0) || Double.isInfinite(value)) {
      throw new IllegalArgumentException("-R must be a number from 0 up, not " + value);
    }
    return value;
  }

  static String option(char flag, String[] options, String fallback) throws Exception {
    String value = Utils.getOption(flag, options);
    return value.isEmpty() ? fallback : value;
  }
}
