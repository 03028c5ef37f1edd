package wekabridge.bridge;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import weka.classifiers.Classifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.filters.Filter;
import weka.filters.MultiFilter;
import weka.filters.unsupervised.attribute.DateToNumeric;
import wekabridge.fast.SideBySide;
import wekabridge.filters.LabelRates;

/** What the filters of dates and labels make of each fold, for all the schemes that begin with them. */
final class FilteredFolds {
  private static final long MOST_BYTES = Math.min(512L << 20, Runtime.getRuntime().maxMemory() / 16);

  private final Map<String, Filtered> kept = new ConcurrentHashMap<>();
  private final AtomicLong bytes = new AtomicLong();
  final AtomicInteger fitted = new AtomicInteger();

  /** The rows of one fold, each in one array, which costs the collector of garbage nothing. */
  static final class Filtered {
    private final Instances header;
    private final double[] training;
    private final double[] test;
    final double seconds;

    private Filtered(Filter filter, Instances trainingRows, Instances testRows) throws Exception {
      long start = System.nanoTime();
      filter.setInputFormat(trainingRows);
      Instances rows = Filter.useFilter(trainingRows, filter);
      seconds = (System.nanoTime() - start) / 1e9;
      header = new Instances(rows, 0);
      training = packed(rows);
      test = packed(Filter.useFilter(testRows, filter));
    }

    Instances training() {
      return unpacked(training);
    }

    Instances test() {
      return unpacked(test);
    }

    /** Each row's weight follows its cells. */
    private double[] packed(Instances rows) {
      int width = header.numAttributes();
      double[] cells = new double[rows.size() * (width + 1)];
      int at = 0;
      for (Instance row : rows) {
        System.arraycopy(row.toDoubleArray(), 0, cells, at, width);
        cells[at + width] = row.weight();
        at += width + 1;
      }
      return cells;
    }

    private Instances unpacked(double[] cells) {
      int width = header.numAttributes();
      Instances rows = new Instances(header, cells.length / (width + 1));
      for (int at = 0; at < cells.length; at += width + 1) {
        rows.add(new DenseInstance(cells[at + width], Arrays.copyOfRange(cells, at, at + width)));
      }
      return rows;
    }
  }

  /** Null if the scheme is to filter for itself, as it does once the memory for this is used up. */
  Filtered of(Classifier scheme, String fold, Instances training, Callable<Instances> test)
      throws Exception {
    if (scheme.getClass() != FilteredClassifier.class) {
      return null;
    }
    Filter filter = ((FilteredClassifier) scheme).getFilter();
    if (!isSharable(filter) || !(filter instanceof WeightedInstancesHandler) || !isPlain(training)) {
      return null;
    }
    String key = fold + " " + Utils.toCommandLine(filter);
    Filtered found = kept.get(key);
    if (found != null) {
      return found;
    }
    Instances testRows = test.call();
    long cells = (long) (training.size() + testRows.size()) * (training.numAttributes() + 1);
    if (bytes.get() + Double.BYTES * cells * training.numClasses() > MOST_BYTES) {
      return null;
    }
    scheme.getCapabilities().testWithFail(training);
    found = new Filtered(Learning.copy(filter, Filter.class), training, testRows);
    fitted.incrementAndGet();
    if (SideBySide.isThreadSafe(found.header) && kept.putIfAbsent(key, found) == null) {
      bytes.addAndGet((long) Double.BYTES * (found.training.length + found.test.length));
    }
    return found;
  }

  /** These keep every row, take no seed, and treat a test row by itself, without its class. */
  private static boolean isSharable(Filter filter) {
    if (filter.getClass() == MultiFilter.class) {
      return Arrays.stream(((MultiFilter) filter).getFilters()).allMatch(FilteredFolds::isSharable);
    }
    return filter.getClass() == DateToNumeric.class || filter.getClass() == LabelRates.class;
  }

  private static boolean isPlain(Instances rows) {
    return !rows.isEmpty()
        && rows.get(0) instanceof DenseInstance
        && rows.allAttributeWeightsIdentical()
        && !rows.checkForStringAttributes()
        && !rows.checkForAttributeType(Attribute.RELATIONAL);
  }
}
