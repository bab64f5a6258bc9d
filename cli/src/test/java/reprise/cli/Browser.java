package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Headless Chromium, driven through ChromeDriver's protocol on loopback. */
final class Browser implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile("started successfully on port ([0-9]+)");

  private final HttpClient client = HttpClient.newHttpClient();
  private final ObjectMapper json = new ObjectMapper();
  private final Process process;
  private final String session;

  Browser(Workspace workspace) throws Exception {
    Prerequisites.programs("chromium", "chromedriver");
    workspace.environment.put("TMPDIR", workspace.root.resolve("steer").toString());
    Workspace.Started started = workspace.start(List.of("chromedriver", "--port=0"));
    process = started.process();
    Path log = started.out();
    Workspace.await("ChromeDriver listens", () -> PORT.matcher(Files.readString(log)).find());
    String driver =
        "http://127.0.0.1:"
            + PORT.matcher(Files.readString(log)).results().findFirst().orElseThrow().group(1)
            + "/session";
    List<String> options =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + workspace.root.resolve("steer/chromium")));
    if (System.getProperty("user.name").equals("root")) {
      options.add("--no-sandbox");
    }
    Map<String, Object> wanted =
        Map.of(
            "goog:chromeOptions",
            Map.of("args", options),
            "goog:loggingPrefs",
            Map.of("browser", "ALL", "performance", "ALL"));
    session =
        driver
            + "/"
            + post(driver, Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                .get("sessionId")
                .asText();
  }

  private JsonNode post(String address, Map<String, Object> body) throws Exception {
    HttpResponse<String> reply =
        client.send(
            HttpRequest.newBuilder(URI.create(address))
                .version(HttpClient.Version.HTTP_1_1)
                .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body)))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return json.readTree(reply.body()).get("value");
  }

  void open(Path page) throws Exception {
    post(session + "/url", Map.of("url", page.toUri().toString()));
  }

  void click(String xpath) throws Exception {
    String element =
        post(session + "/element", Map.of("using", "xpath", "value", xpath))
            .elements()
            .next()
            .asText();
    post(session + "/element/" + element + "/click", Map.of());
  }

  /** What a reader sees, without what is folded away. */
  String text() throws Exception {
    return post(
            session + "/execute/sync",
            Map.of("script", "return document.body.innerText", "args", List.of()))
        .asText();
  }

  List<String> consoleMessages() throws Exception {
    return post(session + "/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  /**
   * The addresses that pages from files have asked for, other than data that they hold themselves.
   */
  List<String> requests() throws Exception {
    List<String> addresses = new ArrayList<>();
    for (String entry :
        post(session + "/se/log", Map.of("type", "performance")).findValuesAsText("message")) {
      JsonNode request = json.readTree(entry).at("/message/params");
      if (request.path("documentURL").asText().startsWith("file:")
          && !request.at("/request/url").asText("data:").startsWith("data:")) {
        addresses.add(request.at("/request/url").asText());
      }
    }
    return addresses;
  }

  /** Chromium's processes overwrite their environment, so the workspace would not find them. */
  @Override
  public void close() {
    List<ProcessHandle> all = process.descendants().toList();
    all.forEach(ProcessHandle::destroyForcibly);
    while (all.stream().anyMatch(one -> !Workspace.procFile(one, "cmdline").isEmpty())) {
      Thread.onSpinWait();
    }
  }
}
