package reprise.files;

/** Something that the user gave cannot be used. The message says what, and stands alone. */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }
}
