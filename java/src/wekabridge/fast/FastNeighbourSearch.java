package wekabridge.fast;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import weka.classifiers.lazy.IBk;
import weka.core.DenseInstance;
import weka.core.EuclideanDistance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.neighboursearch.LinearNNSearch;

/**
 * Weka's linear search, which skips the rows that are surely too far. The others go to Weka's own
 * distance and heap in the same order. A skipped row would not have touched the heap, so the ties
 * and the order of the neighbours are Weka's.
 *
 * <p>With k = 1, that heap always ends with all the nearest rows in the table's order. So only the
 * first of each set of equal rows is searched then, and the others are added afterwards.
 *
 * <p>A query takes the {@link Queries} that follow it along through the table. Their answers are
 * used only if those very rows are then asked about, and under the same ranges.
 */
public final class FastNeighbourSearch extends LinearNNSearch implements Accelerator {
  private static final long serialVersionUID = 1L;
  private static final int MANY_TWINS = 32;
  private static final int LARGEST_BATCH = 64;
  /** Ties can make each answer as large as the table, and a batch holds them all. */
  private static final int MOST_NEIGHBOURS_HELD = 100_000;

  /** Made at the first query. It is null for rows that are left to Weka. */
  private transient DistanceBounds bounds;
  private transient int rowsSeen;
  private transient Twins twins;
  private transient boolean skipsTwins;
  /** The rows that the bounds hold. */
  private transient int[] searched;
  /** By their first row. IBk only reads the neighbours, so large sets of twins are copied once. */
  private transient Map<Integer, Instances> copiedTwins;
  /** The answers of the last batch that have not been asked for yet. */
  private transient Deque<Search> waiting;
  private transient double[][] batchRanges;
  private transient int nextBatchSize;

  static IBk putInto(IBk model) {
    LinearNNSearch stock = (LinearNNSearch) model.getNearestNeighbourSearchAlgorithm();
    model.setNearestNeighbourSearchAlgorithm(
        Fields.copy(LinearNNSearch.class, stock, new FastNeighbourSearch()));
    return model;
  }

  @Override
  public LinearNNSearch stock() {
    return Fields.copy(LinearNNSearch.class, this, new LinearNNSearch());
  }

  /** Only the default search and distance, without a window. */
  static boolean handles(IBk model) {
    if (model.getNearestNeighbourSearchAlgorithm().getClass() != LinearNNSearch.class) {
      return false;
    }
    LinearNNSearch search = (LinearNNSearch) model.getNearestNeighbourSearchAlgorithm();
    return model.getWindowSize() == 0
        && model.getKNN() >= 1
        && search.getDistanceFunction().getClass() == EuclideanDistance.class
        && Arrays.equals(search.getOptions(), new LinearNNSearch().getOptions());
  }

  @Override
  public void setInstances(Instances rows) throws Exception {
    super.setInstances(rows);
    bounds = null;
    rowsSeen = 0;
  }

  @Override
  public Instances kNearestNeighbours(Instance target, int k) throws Exception {
    SpareCores.stopIfInterrupted();
    // IBk's own leave-one-out asks about a training row, which must not stand for its twins.
    boolean maySkipTwins = k == 1 && target.dataset() != m_Instances;
    if (rowsSeen != m_Instances.size() || skipsTwins != maySkipTwins) {
      skipsTwins = maySkipTwins;
      prepare();
    }
    Search search = bounds != null && target instanceof DenseInstance ? answer(target, k) : null;
    if (search == null) {
      return super.kNearestNeighbours(target, k);
    }
    Instances neighbours = emptied(search.heap);
    m_DistanceFunction.postProcessDistances(m_Distances);
    return neighbours;
  }

  private void prepare() {
    rowsSeen = m_Instances.size();
    bounds = null;
    waiting = new ArrayDeque<>();
    batchRanges = null;
    // Weka's ranges overlook the last zeros of a sparse row.
    boolean isDense = m_Instances.stream().allMatch(row -> row instanceof DenseInstance);
    Columns columns = isDense ? Columns.of(m_Instances) : null;
    if (columns != null) {
      twins = new Twins(columns);
      copiedTwins = new HashMap<>();
      searched = skipsTwins ? twins.firstRows() : IntStream.range(0, rowsSeen).toArray();
      bounds = new DistanceBounds(searched.length < rowsSeen ? Columns.of(copied(searched)) : columns);
    }
  }

  /** Null for a query that is left to Weka. */
  private Search answer(Instance target, int k) throws Exception {
    double[][] ranges = ((EuclideanDistance) m_DistanceFunction).getRanges();
    if (!Arrays.deepEquals(ranges, batchRanges) || !waiting.isEmpty() && !waiting.peek().isFor(target, k)) {
      waiting.clear();
      batchRanges = Arrays.stream(ranges).map(double[]::clone).toArray(double[][]::new);
      bounds.scaleTo(batchRanges);
      nextBatchSize = 1;
    }
    if (waiting.isEmpty()) {
      waiting = searchedTogether(batchFrom(target, k));
      // Batches grow only as they are used up, so wrong guesses cannot cost more than right ones.
      boolean isSmall = waiting.stream().mapToLong(search -> search.heap.totalSize()).sum() < MOST_NEIGHBOURS_HELD;
      nextBatchSize = isSmall ? Math.min(2 * nextBatchSize, LARGEST_BATCH) : Math.max(1, waiting.size() / 2);
    }
    return waiting.poll();
  }

  /** It ends before a row that would widen the ranges. */
  private Deque<Search> batchFrom(Instance target, int k) {
    Deque<Search> batch = new ArrayDeque<>();
    boolean looksAhead = haveSameValues(target, Queries.ahead(0));
    Instance query = target;
    for (DistanceBounds.Aim aim; query instanceof DenseInstance && (aim = bounds.aimAt(query)) != null; ) {
      batch.add(new Search(query, k, aim));
      query = looksAhead && batch.size() < nextBatchSize ? Queries.ahead(batch.size()) : null;
    }
    return batch;
  }

  private static boolean haveSameValues(Instance row, Instance other) {
    return other != null && Arrays.equals(row.toDoubleArray(), other.toDoubleArray());
  }

  private Deque<Search> searchedTogether(Deque<Search> batch) throws Exception {
    float[] rough = new float[DistanceBounds.BLOCK_ROWS];
    for (int start = 0; start < bounds.size; start += rough.length) {
      SpareCores.stopIfInterrupted();
      bounds.load(start / rough.length);
      for (Search search : batch) {
        bounds.fill(search.aim, rough);
        search.visit(start, rough);
      }
    }
    return batch;
  }

  /** One query on its way through the table. */
  private final class Search {
    final Instance target;
    final int k;
    final DistanceBounds.Aim aim;
    final MyHeap heap;
    private double kth = Double.POSITIVE_INFINITY;
    private float limit = Float.POSITIVE_INFINITY;
    /** The row that was measured last, which spares its twins. */
    private int measured = -1;
    private double distance;

    Search(Instance target, int k, DistanceBounds.Aim aim) {
      this.target = target;
      this.k = k;
      this.aim = aim;
      heap = new MyHeap(k);
    }

    /** A training row is no neighbour of itself, so an equal row's answer is not its own. */
    boolean isFor(Instance query, int neighbours) {
      return k == neighbours && query.dataset() != m_Instances && haveSameValues(target, query);
    }

    void visit(int start, float[] rough) throws Exception {
      int end = Math.min(rough.length, bounds.size - start);
      for (int at = 0; (at = nextWithin(rough, at, end, limit)) < end; at++) {
        int number = searched[start + at];
        Instance row = m_Instances.get(number);
        if (row == target) {
          continue;
        }
        if (twins.first[number] != measured) {
          measured = twins.first[number];
          distance = m_DistanceFunction.distance(target, row, kth, null);
        }
        offer(heap, k, number, distance);
        if (heap.size() == k && heap.peek().distance != kth) {
          kth = heap.peek().distance;
          limit = bounds.limitFor(kth);
        }
      }
    }
  }

  private static int nextWithin(float[] rough, int from, int end, float limit) {
    int at = from;
    while (at < end && rough[at] > limit) {
      at++;
    }
    return at;
  }

  private static void offer(MyHeap heap, int k, int row, double distance) throws Exception {
    if (heap.size() < k) {
      heap.put(row, distance);
    } else if (distance < heap.peek().distance) {
      heap.putBySubstitute(row, distance);
    } else if (distance == heap.peek().distance) {
      heap.putKthNearest(row, distance);
    }
  }

  /** The heap gives up the farthest first: the ties with the k-th, and then the others. */
  private Instances emptied(MyHeap heap) throws Exception {
    int[] rows = new int[heap.totalSize()];
    m_Distances = new double[rows.length];
    for (int at = rows.length - 1; at >= 0; at--) {
      MyHeapElement found = heap.noOfKthNearest() > 0 ? heap.getKthNearest() : heap.get();
      rows[at] = found.index;
      m_Distances[at] = found.distance;
    }
    if (!skipsTwins) {
      return copied(rows);
    }
    Instances neighbours = withTwins(rows);
    m_Distances = Arrays.copyOf(m_Distances, neighbours.size());
    Arrays.fill(m_Distances, m_Distances[0]);
    return neighbours;
  }

  private Instances withTwins(int[] firstRows) {
    Instances neighbours = firstRows.length == 1 ? copiedTwins.get(firstRows[0]) : null;
    if (neighbours == null) {
      neighbours = copied(twins.withTwins(firstRows));
      if (firstRows.length == 1 && neighbours.size() >= MANY_TWINS) {
        copiedTwins.put(firstRows[0], neighbours);
      }
    }
    return neighbours;
  }

  private Instances copied(int[] rows) {
    Instances copy = new Instances(m_Instances, rows.length);
    for (int row : rows) {
      copy.add(m_Instances.get(row));
    }
    return copy;
  }
}
