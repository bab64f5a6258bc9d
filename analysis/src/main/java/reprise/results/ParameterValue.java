package reprise.results;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.util.regex.Pattern;

/** Writes an axis value as a JSON number or boolean only where that keeps it as it was typed. */
public final class ParameterValue extends JsonSerializer<String> {
  private static final Pattern LITERAL =
      Pattern.compile(
          "true|false|0|-?[1-9][0-9]{0,14}|-?(0|[1-9][0-9]{0,5})\\.(?!000)[0-9]{0,8}[1-9]");

  @Override
  public void serialize(String value, JsonGenerator out, SerializerProvider provider)
      throws IOException {
    if (LITERAL.matcher(value).matches()) {
      out.writeRawValue(value);
    } else {
      out.writeString(value);
    }
  }
}
