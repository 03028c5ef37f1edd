package wekabridge.bridge;

import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import wekabridge.fast.SpareCores;

/**
 * Threads that do the long work, so that Python's own stay free to see Ctrl-C. They are daemons,
 * which never hold up exit, and their stacks are deep enough for Weka's recursive trees.
 */
public final class ThreadPool {
  private static final long STACK_BYTES = 256L << 20;

  private final ThreadPoolExecutor threads;
  private final Set<Job> unfinished = ConcurrentHashMap.newKeySet();
  private long submitted;

  /** Jobs wait by rank, and then in the order in which they came. */
  private final class Turn implements Runnable {
    private final Job job;
    private final long place;

    Turn(Job job, int rank) {
      this.job = job;
      place = ((long) rank << Integer.SIZE) + submitted++;
    }

    @Override
    public void run() {
      SpareCores.lendFrom(threads);
      job.run();
      unfinished.remove(job);
    }
  }

  public ThreadPool(int size) {
    // Anything that is no job is a running job's call for help, which comes first.
    Comparator<Runnable> order =
        Comparator.comparingLong(work -> work instanceof Turn ? ((Turn) work).place : -1);
    threads =
        new ThreadPoolExecutor(
            size, size, 0, TimeUnit.SECONDS, new PriorityBlockingQueue<>(16, order),
            ThreadPool::newThread);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "wekabridge", STACK_BYTES);
    thread.setDaemon(true);
    // A job reports its own failure; all that can escape is the pool running out of memory.
    thread.setUncaughtExceptionHandler((dead, error) -> {});
    return thread;
  }

  public synchronized Job submit(Callable<?> task, int rank) {
    Job job = new Job(task);
    if (threads.isShutdown()) {
      job.cancel();
      return job;
    }
    unfinished.add(job);
    threads.execute(new Turn(job, rank));
    return job;
  }

  /** Cancels whatever is unfinished and lets the threads go. */
  public synchronized void close() {
    unfinished.forEach(Job::cancel);
    threads.shutdownNow(); // which also stops the threads that help a job
  }
}
