package wekabridge.bridge;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One task and its outcome. A failure is kept as a value: JPype cannot convert every throw. */
public final class Job implements Runnable {
  private final CountDownLatch done = new CountDownLatch(1);
  private final Capture capture = new Capture();
  private final HeapWatch heap = new HeapWatch();
  private Callable<?> task;
  private Thread runner;
  private Object result;
  private Throwable failure;
  private volatile double seconds;

  Job(Callable<?> task) {
    this.task = task;
  }

  @Override
  public void run() {
    Callable<?> work;
    synchronized (this) {
      if (task == null) {
        return;
      }
      work = task;
      runner = Thread.currentThread();
    }
    Object value = null;
    Throwable thrown = null;
    long start = System.nanoTime();
    try {
      capture.begin();
      value = work.call();
    } catch (Throwable error) {
      thrown = error;
    }
    capture.end();
    seconds = (System.nanoTime() - start) / 1e9;
    synchronized (this) {
      runner = null;
      finish(value, thrown);
    }
    done.countDown();
  }

  private void finish(Object value, Throwable thrown) {
    if (task != null) {
      task = null;
      result = value;
      failure = thrown;
    }
  }

  /** Waits a while, and says whether the job has ended. */
  public boolean await(long milliseconds) throws InterruptedException {
    if (done.await(milliseconds, TimeUnit.MILLISECONDS)) {
      return true;
    }
    if (heap.isThrashing()) {
      // The job ends when its thread does, by which time the half-built model is garbage.
      stop(HeapWatch.EXHAUSTED);
    }
    return false;
  }

  public void cancel() {
    stop(new CancellationException("cancelled"));
    done.countDown();
  }

  private synchronized void stop(Throwable reason) {
    finish(null, reason);
    if (runner != null) {
      runner.interrupt();
    } else {
      done.countDown();
    }
  }

  public synchronized Object result() {
    return result;
  }

  public synchronized Throwable failure() {
    return failure;
  }

  /** JPype's own way to a trace calls overloaded methods, and can crash if two threads take it. */
  public static String traceOf(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  /** How long it ran, without its wait for a thread. */
  public double seconds() {
    return seconds;
  }

  public String output() {
    return capture.output();
  }

  public String complaints() {
    return capture.complaints();
  }
}
