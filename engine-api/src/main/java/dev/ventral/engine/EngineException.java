package dev.ventral.engine;

/** An engine could not start, or failed while it worked. */
public class EngineException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes a message that gives the cause and, where there is one, the remedy. */
  public EngineException(String message) {
    super(message);
  }

  /** Takes a message and the failure behind it. */
  public EngineException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The device's memory ran out. The engine still works, and a smaller batch may fit. */
  public static final class OutOfMemory extends EngineException {
    private static final long serialVersionUID = 1;

    /** Takes a message that says how much memory was needed. */
    public OutOfMemory(String message) {
      super(message);
    }
  }
}
