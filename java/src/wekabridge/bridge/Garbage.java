package wekabridge.bridge;

/**
 * Collects the tables of earlier calls. Left alone, the parallel collector would grow the heap to
 * its limit first, so a loop over large data would take half of the machine's memory.
 */
final class Garbage {
  private static final long LEAST_BYTES = 384L << 20;

  private static long nextAt = LEAST_BYTES;

  private Garbage() {}

  /** Collects once the heap has doubled, which keeps the cost in proportion to the work. */
  static synchronized void collectIfDue() {
    if (used() > nextAt) {
      System.gc();
      nextAt = Math.max(LEAST_BYTES, 2 * used());
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
