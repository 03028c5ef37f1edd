package wekabridge.bridge;

import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Threads that do the long work, so that Python's own stay free to see Ctrl-C. They are daemons,
 * which never hold up exit, and their stacks are deep enough for Weka's recursive trees.
 */
public final class ThreadPool {
  private static final long STACK_BYTES = 256L << 20;

  private final ExecutorService threads;
  private final Set<Job> unfinished = ConcurrentHashMap.newKeySet();

  public ThreadPool(int size) {
    threads = Executors.newFixedThreadPool(size, ThreadPool::newThread);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "wekabridge", STACK_BYTES);
    thread.setDaemon(true);
    // A job reports its own failure; all that can escape is the pool running out of memory.
    thread.setUncaughtExceptionHandler((dead, error) -> {});
    return thread;
  }

  public synchronized Job submit(Callable<?> task) {
    Job job = new Job(task);
    if (threads.isShutdown()) {
      job.cancel();
      return job;
    }
    unfinished.add(job);
    threads.execute(
        () -> {
          job.run();
          unfinished.remove(job);
        });
    return job;
  }

  /** Cancels whatever is unfinished and lets the threads go. */
  public synchronized void close() {
    threads.shutdown();
    unfinished.forEach(Job::cancel);
  }
}
