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
    rows = new int[size];
    values = new double[size];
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
    boolean isInherited = 2L * partSizes[0] > rows.length; // or else most places would be idle
    Blocks[] parts = new Blocks[partSizes.length];
    for (int part = 0; part < parts.length; part++) {
      if (part == 0 && isInherited) {
        parts[part] = this;
      } else if (partSizes[part] > 0) {
        parts[part] = new Blocks(columns, unitsOfRow, blockOfRow, partSizes[part]);
      }
    }
    boolean[] losesRows = new boolean[sizes.length];
    for (int row : leaving) {
      losesRows[blockOfRow[row]] = true;
    }
    for (int block = 0; block < sizes.length; block++) {
      if (losesRows[block] || parts[0] != this && parts[0] != null) {
        deal(block, parts, partOfRow);
      }
    }
    for (Blocks part : parts) {
      if (part != null && part != this) {
        part.sumUp();
      }
    }
    return parts;
  }

  private void deal(int block, Blocks[] parts, int[] partOfRow) {
    int start = block * width;
    int kept = start;
    for (int at = start, end = start + sizes[block]; at < end; at++) {
      int row = rows[at];
      Blocks part = parts[partOfRow[row]];
      if (part == this) {
        rows[kept] = row;
        values[kept++] = values[at];
        continue;
      }
      if (parts[0] == this) {
        units[block * columns.classes + columns.labels[row]] -= unitsOfRow[row];
      }
      if (part != null) {
        part.append(row, values[at]);
      }
    }
    resize(block, kept - start);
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
