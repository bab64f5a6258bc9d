package reprise.doctor;

/**
 * One thing that the doctor looked at.
 *
 * @param remedy empty if all is well
 */
public record Check(String subject, String finding, String remedy) {
  static Check passed(String subject, String finding) {
    return new Check(subject, finding, "");
  }

  public boolean hasPassed() {
    return remedy.isEmpty();
  }
}
