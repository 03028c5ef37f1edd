package wekabridge.fast;

import java.util.function.IntFunction;
import weka.core.Instance;

/**
 * The rows that this thread is asking a model about, one after the other. A member at any depth can
 * look ahead in them, though its wrappers pass on only one row at a time. That is a mere hint, as a
 * filter may change the rows on their way.
 */
public final class Queries implements AutoCloseable {
  private static final ThreadLocal<Queries> OPEN = new ThreadLocal<>();

  private final int size;
  private final IntFunction<Instance> rows;
  private int current = -1;

  public Queries(int size, IntFunction<Instance> rows) {
    this.size = size;
    this.rows = rows;
    OPEN.set(this);
  }

  public Instance next() {
    return rows.apply(++current);
  }

  /** The row so many steps after the current one, or null if none is known. */
  static Instance ahead(int steps) {
    Queries open = OPEN.get();
    boolean isKnown = open != null && open.current + steps < open.size;
    return isKnown ? open.rows.apply(open.current + steps) : null;
  }

  @Override
  public void close() {
    OPEN.remove();
  }
}
