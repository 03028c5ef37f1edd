package wekabridge.fast;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/**
 * Puts rows of equal value in the order in which Weka's sort leaves them.
 *
 * <p>That order decides how fractional weights round when they are summed. Weka sorts by an unstable
 * median-of-three quicksort, so the only way to know it is to make the same exchanges. Since the
 * sorted values are known already, every range that holds no tie can be skipped.
 */
final class TieOrder {
  private static final long ONE_RANK = 1L << Integer.SIZE;
  private static final int SHORT_RANGE = 48;
  private static final int MOST_EQUAL = 512;
  private static final AtomicReferenceArray<int[]> EQUAL_ORDERS =
      new AtomicReferenceArray<>(MOST_EQUAL + 1);

  /** The rows being sorted, each with its rank in the upper half. */
  private final long[] items;
  private final int[] sortedRanks;
  /** At {@code i}: how many of the first {@code i} sorted rows tie with the one before. */
  private final int[] tiesBefore;
  private final int[] tooHigh;
  private final int[] tooLow;
  private int[] sorted;
  private boolean mayLookUp = true;

  TieOrder(int capacity) {
    items = new long[capacity];
    sortedRanks = new int[capacity];
    tiesBefore = new int[capacity + 2];
    tooHigh = new int[capacity + 1];
    tooLow = new int[capacity + 1];
  }

  /** Rearranges the ties in {@code sorted} as if Weka had sorted the rows from {@code before}. */
  void settle(int[] before, int[] sorted, int[] ranks) {
    if (countTies(sorted, ranks) > 0) {
      load(before, ranks);
      this.sorted = sorted;
      sort(0, sorted.length - 1);
    }
  }

  private int countTies(int[] rows, int[] ranks) {
    int ties = 0;
    for (int at = 0, previous = -1; at < rows.length; at++) {
      int rank = ranks[rows[at]];
      ties += (rank - previous - 1) >>> 31;
      tiesBefore[at + 1] = ties;
      sortedRanks[at] = rank;
      previous = rank;
    }
    tiesBefore[rows.length + 1] = ties;
    return ties;
  }

  private void load(int[] rows, int[] ranks) {
    for (int at = 0; at < rows.length; at++) {
      items[at] = ranks[rows[at]] * ONE_RANK + rows[at];
    }
  }

  /** Both ends are included. A tie with a row just outside the range counts too. */
  private void sort(int first, int last) {
    while (tiesBefore[last + 2] > tiesBefore[first]) {
      if (last - first < MOST_EQUAL && sortedRanks[first] == sortedRanks[last] && mayLookUp) {
        placeEqual(first, last);
        return;
      }
      if (last - first < 3) {
        sortFew(first, last);
        return;
      }
      int middle = (first + last) >>> 1;
      sortThree(first, middle, last);
      exchange(middle, last - 1);
      int split = partition(first, last);
      exchange(split, last - 1);
      sorted[split] = (int) items[split];
      if (split - first < last - split) { // the shorter side recurses, which bounds the depth
        sort(first, split - 1);
        first = split + 1;
      } else {
        sort(split + 1, last);
        last = split - 1;
      }
    }
  }

  /** Among equal rows, the exchanges depend on nothing but their number. */
  private void placeEqual(int first, int last) {
    int size = last - first + 1;
    int[] places = EQUAL_ORDERS.get(size);
    if (places == null) {
      places = IntStream.range(0, size).toArray();
      TieOrder slow = new TieOrder(size);
      slow.mayLookUp = false;
      slow.settle(places.clone(), places, new int[size]);
      EQUAL_ORDERS.set(size, places);
    }
    for (int at = 0; at < size; at++) {
      sorted[first + at] = (int) items[first + places[at]];
    }
  }

  private void sortFew(int first, int last) {
    if (last - first == 2) {
      sortThree(first, first + 1, last);
    } else {
      sortTwo(first, last);
    }
    for (int at = first; at <= last; at++) {
      sorted[at] = (int) items[at];
    }
  }

  private void sortThree(int first, int second, int third) {
    sortTwo(first, second);
    sortTwo(first, third);
    sortTwo(second, third);
  }

  private void sortTwo(int first, int second) {
    long a = items[first];
    long b = items[second];
    long flip = (a ^ b) & (((b >> Integer.SIZE) - (a >> Integer.SIZE)) >> 63);
    items[first] = a ^ flip;
    items[second] = b ^ flip;
  }

  /**
   * Hoare's partition around the item before the last. It exchanges the n-th item from the left that
   * is not below the pivot with the n-th from the right that is not above it, until they cross.
   * Listing both kinds first takes the unpredictable branch out of the loops.
   */
  private int partition(int first, int last) {
    int rank = (int) (items[last - 1] >> Integer.SIZE);
    if (sortedRanks[first] == sortedRanks[last]) { // every item stops both scans
      int low = first + 1;
      for (int high = last - 2; low < high; low++, high--) {
        exchange(low, high);
      }
      return low;
    }
    // The scans cross where the pivot's rank belongs, so neither has to go past that.
    boolean isShort = last - first < SHORT_RANGE;
    int highEnd = isShort ? last - 1 : Math.min(last - 1, firstAtLeast(rank + 1, first, last));
    int lowEnd = isShort ? first : Math.max(first, firstAtLeast(rank, first, last) - 1);
    tooHigh[listTooHigh(first + 1, highEnd, rank * ONE_RANK)] = last - 1;
    tooLow[listTooLow(last - 2, lowEnd, (rank + 1) * ONE_RANK)] = first;
    int pairs = 0;
    for (; tooHigh[pairs] < tooLow[pairs]; pairs++) {
      exchange(tooHigh[pairs], tooLow[pairs]);
    }
    return pairs == 0 ? tooHigh[0] : Math.min(tooHigh[pairs], tooLow[pairs - 1]);
  }

  private int listTooHigh(int from, int end, long lowest) {
    int count = 0;
    for (int at = from; at < end; at++) {
      tooHigh[count] = at;
      count += (int) ((lowest - 1 - items[at]) >>> 63);
    }
    return count;
  }

  private int listTooLow(int from, int end, long beyond) {
    int count = 0;
    for (int at = from; at > end; at--) {
      tooLow[count] = at;
      count += (int) ((items[at] - beyond) >>> 63);
    }
    return count;
  }

  private int firstAtLeast(int rank, int first, int last) {
    int low = first;
    for (int length = last - first + 1; length > 1; length -= length >> 1) {
      low += (length >> 1) & ((sortedRanks[low + (length >> 1) - 1] - rank) >> 31);
    }
    return low + ((sortedRanks[low] - rank) >>> 31);
  }

  private void exchange(int first, int second) {
    long item = items[first];
    items[first] = items[second];
    items[second] = item;
  }
}
