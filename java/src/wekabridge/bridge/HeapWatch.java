package wekabridge.bridge;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/**
 * Notices a heap that is all but full. A model that grows slowly can keep the collector busy for
 * minutes before Java gives up with an OutOfMemoryError.
 */
final class HeapWatch {
  static final OutOfMemoryError EXHAUSTED = new OutOfMemoryError("Java heap space");

  private static final long WINDOW_MILLISECONDS = 2000;

  private long since = -1;
  private long collectingBefore;

  /** Whether collecting took nearly all of the last two seconds and left the heap mostly full. */
  boolean isThrashing() {
    Runtime runtime = Runtime.getRuntime();
    if (runtime.totalMemory() - runtime.freeMemory() < 0.7 * runtime.maxMemory()) {
      since = -1;
      return false;
    }
    long now = System.nanoTime() / 1_000_000;
    if (since >= 0 && now - since < WINDOW_MILLISECONDS) {
      return false;
    }
    long collecting = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      collecting += collector.getCollectionTime();
    }
    boolean thrashing =
        since >= 0
            && collecting - collectingBefore > 0.9 * (now - since)
            && runtime.totalMemory() - runtime.freeMemory() > 0.85 * runtime.maxMemory();
    since = now;
    collectingBefore = collecting;
    return thrashing;
  }
}
