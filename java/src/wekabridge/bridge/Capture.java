package wekabridge.bridge;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Collects what a task prints. What other threads print goes where it always did. */
public final class Capture {
  private static final int MOST_BYTES = 1 << 16;
  private static final InheritableThreadLocal<Capture> CURRENT = new InheritableThreadLocal<>();

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  static {
    System.setOut(divert(System.out, false));
    System.setErr(divert(System.err, true));
  }

  public void begin() {
    CURRENT.set(this);
  }

  public void end() {
    CURRENT.remove();
  }

  public String output() {
    return out.toString(StandardCharsets.UTF_8);
  }

  public String complaints() {
    return err.toString(StandardCharsets.UTF_8);
  }

  private static PrintStream divert(PrintStream original, boolean isErr) {
    OutputStream router =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
          }

          @Override
          public void write(byte[] bytes, int from, int length) {
            Capture capture = CURRENT.get();
            if (capture == null) {
              original.write(bytes, from, length);
              original.flush();
              return;
            }
            ByteArrayOutputStream sink = isErr ? capture.err : capture.out;
            if (sink.size() < MOST_BYTES) {
              sink.write(bytes, from, length);
            }
          }
        };
    return new PrintStream(router, true, StandardCharsets.UTF_8);
  }
}
