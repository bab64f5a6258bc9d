package reprise.seal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.files.RawNames;

/**
 * Absolute paths as the recorder notes them. They are a program's own, so any may be gone or out of
 * reach by now, which is an answer and no error.
 */
final class Names {
  private Names() {}

  /** Whether the path is the folder or lies under it. The folder "/" is the empty text. */
  static boolean isUnder(String path, String folder) {
    return path.startsWith(folder)
        && (path.length() == folder.length() || path.charAt(folder.length()) == '/');
  }

  static String last(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  static String folderOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Python makes these from modules that count themselves, whenever it likes. */
  static boolean isCompiledModule(String path) {
    return path.contains("/__pycache__/") || path.endsWith("/__pycache__");
  }

  static boolean exists(String path) {
    return Files.exists(RawNames.path(path));
  }

  static @Nullable String linkText(String path) {
    try {
      return RawNames.name(Files.readSymbolicLink(RawNames.path(path)));
    } catch (IOException e) {
      return null;
    }
  }

  static @Nullable String real(String path) {
    try {
      return RawNames.name(RawNames.path(path).toRealPath());
    } catch (IOException e) {
      return null;
    }
  }

  static byte @Nullable [] content(String path) {
    try {
      return Files.readAllBytes(RawNames.path(path));
    } catch (IOException e) {
      return null;
    }
  }

  static boolean startsWith(String path, String start) {
    try (InputStream in = Files.newInputStream(RawNames.path(path))) {
      return RawNames.decode(in.readNBytes(start.length())).equals(start);
    } catch (IOException e) {
      return false;
    }
  }

  /** The paths of a folder's entries, sorted. */
  static List<String> entriesOf(String folder) {
    List<String> paths = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(RawNames.path(folder))) {
      for (Path entry : entries) {
        paths.add(RawNames.name(entry));
      }
    } catch (IOException e) {
      return List.of();
    }
    Collections.sort(paths);
    return paths;
  }

  /** Returns false for a folder that is not empty, too. */
  static boolean remove(String path) {
    try {
      return Files.deleteIfExists(RawNames.path(path));
    } catch (IOException e) {
      return false;
    }
  }

  /** Looks at one path of a tree. */
  @FunctionalInterface
  interface Visitor {
    void visit(String path, FileStatus file) throws IOException;
  }

  /** A folder comes after its entries, and no link is followed. */
  static void walk(String top, Visitor visitor) throws IOException {
    FileStatus file = FileStatus.ofLink(top);
    if (file != null) {
      for (String entry : file.isFolder() ? entriesOf(top) : List.<String>of()) {
        walk(entry, visitor);
      }
      visitor.visit(top, file);
    }
  }
}
