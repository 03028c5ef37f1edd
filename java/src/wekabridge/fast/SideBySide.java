package wekabridge.fast;

import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import weka.core.Instances;

/** Trains the independent members of one model on all the threads of its pool. */
public final class SideBySide {
  private static final int POLL_MILLISECONDS = 1;

  /** Null unless this thread works on a model that has the pool to itself. */
  static final ThreadLocal<ThreadPoolExecutor> POOL = new ThreadLocal<>();

  /** Is asked for one member at a time, in order, so it may draw from one stream of random numbers. */
  public interface Plan {
    Training of(int member) throws Exception;
  }

  /** May run at the same time as those of other members. */
  public interface Training {
    void run() throws Exception;
  }

  private final Plan plan;
  private final CompletableFuture<?>[] outcomes;
  private int next;

  private SideBySide(int count, Plan plan) {
    this.plan = plan;
    outcomes = new CompletableFuture<?>[count];
    Arrays.setAll(outcomes, member -> new CompletableFuture<>());
  }

  /** It fails as the first member that fails does, whatever the threads. */
  public static void train(int count, Instances header, Plan plan) throws Exception {
    ThreadPoolExecutor pool = POOL.get();
    if (pool == null || !isThreadSafe(header)) {
      for (int member = 0; member < count; member++) {
        SpareCores.stopIfInterrupted();
        plan.of(member).run();
      }
      return;
    }
    SideBySide work = new SideBySide(count, plan);
    for (int helper = 1; helper < Math.min(count, pool.getMaximumPoolSize()); helper++) {
      pool.execute(
          () -> {
            SpareCores.lendFrom(pool);
            POOL.set(pool);
            work.takeMembers();
          });
    }
    work.takeMembers();
    for (CompletableFuture<?> outcome : work.outcomes) {
      await(outcome, pool);
    }
  }

  /** Copies of a table share its attributes, and dates, texts and bags change as they are used. */
  public static boolean isThreadSafe(Instances header) {
    return !header.classAttribute().isDate()
        && Collections.list(header.enumerateAttributes()).stream()
            .allMatch(column -> column.isNominal() || column.isNumeric() && !column.isDate());
  }

  private void takeMembers() {
    int member = 0;
    try {
      while (true) {
        Training training;
        synchronized (this) {
          if (next == outcomes.length) {
            return;
          }
          member = next++;
          SpareCores.stopIfInterrupted();
          training = plan.of(member);
        }
        training.run();
        outcomes[member].complete(null);
      }
    } catch (Exception | Error failure) {
      synchronized (this) {
        next = outcomes.length;
      }
      outcomes[member].completeExceptionally(failure);
    }
  }

  /** Meanwhile it helps the other threads, whose members may have members of their own. */
  private static void await(CompletableFuture<?> outcome, ThreadPoolExecutor pool) throws Exception {
    while (!outcome.isDone()) {
      Runnable call = pool.getQueue().poll(POLL_MILLISECONDS, TimeUnit.MILLISECONDS);
      if (call != null) {
        call.run();
      }
    }
    try {
      outcome.get();
    } catch (ExecutionException wrapped) {
      if (wrapped.getCause() instanceof Error) {
        throw (Error) wrapped.getCause();
      }
      throw (Exception) wrapped.getCause();
    }
  }
}
