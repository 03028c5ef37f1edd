package wekabridge.fast;

import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Lets the idle threads of a pool help one that is building a tree, as at the end of a job. */
public final class SpareCores {
  /** With fewer rows than this, a step is over before another thread has woken. */
  private static final int LEAST_ROWS = 1500;

  private static final ThreadLocal<ThreadPoolExecutor> POOL = new ThreadLocal<>();

  private final int count;
  private final IntConsumer step;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private volatile Throwable failure;

  private SpareCores(int count, IntConsumer step) {
    this.count = count;
    this.step = step;
  }

  /** Says which pool the current thread belongs to. */
  public static void lendFrom(ThreadPoolExecutor pool) {
    POOL.set(pool);
  }

  static ThreadPoolExecutor pool() {
    return POOL.get();
  }

  static void stopIfInterrupted() throws InterruptedException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
  }

  /** Runs the steps from 0 up. They start in order, so a step may wait for an earlier one. */
  static void share(int count, int rows, IntConsumer step) throws InterruptedException {
    SpareCores work = new SpareCores(count, step);
    ThreadPoolExecutor pool = POOL.get();
    if (pool != null && rows >= LEAST_ROWS && pool.getQueue().isEmpty()) {
      int idle = pool.getMaximumPoolSize() - pool.getActiveCount();
      for (int helper = 0; helper < Math.min(idle, count - 1); helper++) {
        pool.execute(work::takeSteps);
      }
    }
    work.takeSteps();
    while (work.finished.get() < count) {
      Thread.yield();
    }
    stopIfInterrupted();
    if (work.failure instanceof Error) {
      throw (Error) work.failure;
    }
    if (work.failure != null) {
      throw (RuntimeException) work.failure;
    }
  }

  private void takeSteps() {
    for (int number = next.getAndIncrement(); number < count; number = next.getAndIncrement()) {
      try {
        if (failure == null && (number == 0 || !Thread.currentThread().isInterrupted())) {
          step.accept(number);
        }
      } catch (RuntimeException | Error error) {
        failure = error;
      }
      finished.incrementAndGet();
    }
  }
}
