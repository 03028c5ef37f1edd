package wekabridge.fast;

import java.util.Arrays;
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
 */
public final class FastNeighbourSearch extends LinearNNSearch implements Accelerator {
  private static final long serialVersionUID = 1L;

  /** Made at the first query. It is null for rows that are left to Weka. */
  private transient DistanceBounds bounds;
  private transient int rowsSeen;
  /** For each row, the first row with the same values, which is as far from any query. */
  private transient int[] twins;

  static LinearNNSearch like(LinearNNSearch stock) {
    return Fields.copy(LinearNNSearch.class, stock, new FastNeighbourSearch());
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
    if (rowsSeen != m_Instances.size()) {
      // Weka's ranges overlook the last zeros of a sparse row.
      boolean isDense = m_Instances.stream().allMatch(row -> row instanceof DenseInstance);
      Columns columns = isDense ? Columns.of(m_Instances) : null;
      bounds = columns == null ? null : new DistanceBounds(columns);
      twins = columns == null ? null : columns.firstEqualRows();
      rowsSeen = m_Instances.size();
    }
    if (bounds == null
        || !(target instanceof DenseInstance)
        || !bounds.aimAt(target, ((EuclideanDistance) m_DistanceFunction).getRanges())) {
      return super.kNearestNeighbours(target, k);
    }
    return emptied(nearest(target, k));
  }

  private MyHeap nearest(Instance target, int k) throws Exception {
    MyHeap heap = new MyHeap(k);
    float[] rough = new float[DistanceBounds.BLOCK_ROWS];
    double kth = Double.POSITIVE_INFINITY;
    float limit = Float.POSITIVE_INFINITY;
    int measured = -1;
    double distance = 0;
    for (int start = 0; start < bounds.size; start += rough.length) {
      bounds.fill(start / rough.length, rough);
      int end = Math.min(rough.length, bounds.size - start);
      for (int at = 0; (at = nextWithin(rough, at, end, limit)) < end; at++) {
        Instance row = m_Instances.get(start + at);
        if (row == target) { // IBk's own leave-one-out
          continue;
        }
        if (twins[start + at] != measured) {
          measured = twins[start + at];
          distance = m_DistanceFunction.distance(target, row, kth, null);
        }
        offer(heap, k, start + at, distance);
        if (heap.size() == k && heap.peek().distance != kth) {
          kth = heap.peek().distance;
          limit = bounds.limitFor(kth);
        }
      }
    }
    return heap;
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
    MyHeapElement[] found = new MyHeapElement[heap.totalSize()];
    for (int at = found.length - 1; at >= 0; at--) {
      found[at] = heap.noOfKthNearest() > 0 ? heap.getKthNearest() : heap.get();
    }
    Instances neighbours = new Instances(m_Instances, found.length);
    m_Distances = new double[found.length];
    for (int at = 0; at < found.length; at++) {
      neighbours.add(m_Instances.get(found[at].index));
      m_Distances[at] = found[at].distance;
    }
    m_DistanceFunction.postProcessDistances(m_Distances);
    return neighbours;
  }
}
