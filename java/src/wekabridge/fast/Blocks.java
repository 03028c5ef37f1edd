package wekabridge.fast;

/**
 * A node's rows sorted by one attribute, in blocks that know their weights and their cuts.
 *
 * <p>A boosted tree peels a few rows off at each node. Its largest child therefore inherits the
 * blocks, and only those that lose a row are visited.
 */
final class Blocks {
  /** The places in a block. Its rows fill the first of them. */
  final int width;
  final int[] rows;
  final double[] values;

  // By block.
  final int[] sizes;
  final int[] innerCuts;
  /** The first and the last value. */
  final double[] ends;
  /** By block and class. */
  final long[] units;

  private final Columns columns;
  private final long[] unitsOfRow;
  /** Shared by all nodes, as no two that are still growing have a row in common. */
  private final int[] blockOfRow;
  private int filled;

  /** The root's. */
  Blocks(Columns columns, Units units, int attribute, int size) {
    this(columns, units.ofRow, new int[columns.size], size);
    for (int row : columns.sorted[attribute]) {
      if (columns.labels[row] >= 0) {
        append(row, columns.values[attribute][row]);
      }
    }
    sumUp();
  }

  private Blocks(Columns columns, long[] unitsOfRow, int[] blockOfRow, int size) {
    this.columns = columns;
    this.unitsOfRow = unitsOfRow;
    this.blockOfRow = blockOfRow;
    width = widthFor(columns.classes);
    rows = new int[size + 1]; // sift writes one place ahead
    values = new double[size + 1];
    sizes = new int[(size + width - 1) / width];
    innerCuts = new int[sizes.length];
    ends = new double[2 * sizes.length];
    units = new long[sizes.length * columns.classes];
  }

  static int widthFor(int classes) {
    return Math.max(16, 2 * classes);
  }

  /** The rows from one place in the sorted order up to another. */
  int[] slice(int from, int to) {
    int[] slice = new int[to - from];
    for (int block = 0, before = 0; before < to; before += sizes[block++]) {
      int first = Math.max(from, before);
      int length = Math.min(to, before + sizes[block]) - first;
      if (length > 0) {
        System.arraycopy(rows, block * width + first - before, slice, first - from, length);
      }
    }
    return slice;
  }

  /**
   * Returns the blocks of each part whose size is not 0. Part 0 is the heir, and {@code leaving} has
   * the rows of all others.
   */
  Blocks[] divide(int[] partSizes, int[] partOfRow, int[] leaving) {
    boolean[] losesRows = new boolean[sizes.length];
    for (int row : leaving) {
      losesRows[blockOfRow[row]] = true;
      units[blockOfRow[row] * columns.classes + columns.labels[row]] -= unitsOfRow[row];
    }
    Blocks gone = sibling(leaving.length);
    for (int block = 0; block < sizes.length; block++) {
      if (losesRows[block]) {
        sift(block, partOfRow, gone);
      }
    }
    Blocks[] parts = new Blocks[partSizes.length];
    boolean isDealt = false;
    for (int part = 1; part < parts.length; part++) {
      if (partSizes[part] > 0) {
        parts[part] = partSizes[part] == leaving.length ? gone : sibling(partSizes[part]);
        isDealt = parts[part] != gone;
      }
    }
    for (int at = 0; isDealt && at < leaving.length; at++) {
      Blocks part = parts[partOfRow[gone.rows[at]]];
      if (part != null) {
        part.append(gone.rows[at], gone.values[at]);
      }
    }
    if (partSizes[0] > 0) {
      parts[0] = 2L * partSizes[0] > rows.length ? this : packed(partSizes[0]);
    }
    for (Blocks part : parts) {
      if (part != null && part != this) {
        part.sumUp();
      }
    }
    return parts;
  }

  private Blocks sibling(int size) {
    return new Blocks(columns, unitsOfRow, blockOfRow, size);
  }

  /** Each row is written to both places and counted in one, which spares an unpredictable branch. */
  private void sift(int block, int[] partOfRow, Blocks gone) {
    int start = block * width;
    int kept = start;
    int left = gone.filled;
    for (int at = start, end = start + sizes[block]; at < end; at++) {
      int row = rows[at];
      double value = values[at];
      int leaves = -partOfRow[row] >>> 31;
      rows[kept] = row;
      values[kept] = value;
      gone.rows[left] = row;
      gone.values[left] = value;
      kept += 1 - leaves;
      left += leaves;
    }
    gone.filled = left;
    resize(block, kept - start);
  }

  /** A copy without the idle places. */
  private Blocks packed(int size) {
    Blocks copy = sibling(size);
    for (int block = 0; block < sizes.length; block++) {
      for (int at = block * width, end = at + sizes[block]; at < end; at++) {
        copy.append(rows[at], values[at]);
      }
    }
    return copy;
  }

  private void append(int row, double value) {
    rows[filled] = row;
    values[filled++] = value;
  }

  private void sumUp() {
    int[] labels = columns.labels;
    for (int block = 0, at = 0; block < sizes.length; block++) {
      resize(block, Math.min(width, filled - at));
      for (int end = at + sizes[block], sums = block * columns.classes; at < end; at++) {
        int row = rows[at];
        units[sums + labels[row]] += unitsOfRow[row];
        blockOfRow[row] = block;
      }
    }
  }

  private void resize(int block, int size) {
    sizes[block] = size;
    if (size > 0) {
      int start = block * width;
      int cuts = 0;
      for (int at = start + 1; at < start + size; at++) {
        cuts += CutScanner.areApart(values[at - 1], values[at]) ? 1 : 0;
      }
      innerCuts[block] = cuts;
      ends[2 * block] = values[start];
      ends[2 * block + 1] = values[start + size - 1];
    }
  }
}
