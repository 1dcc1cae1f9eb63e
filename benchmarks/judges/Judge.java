import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Prints what javac's parser makes of each file, as a line of JSON.
 *
 * <p>Run {@code java Judge.java} with one path on each line of its input.
 */
public class Judge {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);
    private static final Pattern COMMENT_OR_WORD =
            Pattern.compile("//.*|/\\*(?s:.*?)\\*/|\\p{javaJavaIdentifierPart}+");

    public static void main(String[] arguments) throws IOException {
        var paths = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String path; (path = paths.readLine()) != null; ) {
            System.out.println(verdict(path));
        }
    }

    private static String verdict(String path) throws IOException {
        String text = new String(Files.readAllBytes(Path.of(path)), StandardCharsets.UTF_8);
        var file = new SimpleJavaFileObject(URI.create("Judged.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
        var problems = new DiagnosticCollector<JavaFileObject>();
        var task = (JavacTask) COMPILER.getTask(
                null, FILES, problems, List.of("-proc:none"), null, List.of(file));
        CompilationUnitTree unit = task.parse().iterator().next();
        boolean valid = problems.getDiagnostics().stream()
                .noneMatch(problem -> problem.getKind() == Diagnostic.Kind.ERROR);

        var definitions = new Definitions(Trees.instance(task), unit, text);
        if (valid) {
            definitions.scan(unit, null);
        }
        return "{\"path\": %s, \"valid\": %b, \"code\": \"%s\", \"definitions\": %s}"
                .formatted(quoted(path), valid, valid ? hash(unit) : "", definitions.found);
    }

    private static UUID hash(CompilationUnitTree unit) {
        // Printing the whole unit would print its doc comments too.
        String code = "%s %s %s %s".formatted(
                unit.getPackage(), unit.getImports(), unit.getModule(), unit.getTypeDecls());
        return UUID.nameUUIDFromBytes(code.getBytes(StandardCharsets.UTF_8));
    }

    private static String quoted(String text) {
        return text.chars()
                .mapToObj(c -> c < ' ' || c > '~' || c == '"' || c == '\\'
                        ? "\\u%04x".formatted(c)
                        : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private static final class Definitions extends TreePathScanner<Void, String> {
        final List<String> found = new ArrayList<>();
        private final Trees trees;
        private final CompilationUnitTree unit;
        private final String text;

        Definitions(Trees trees, CompilationUnitTree unit, String text) {
            this.trees = trees;
            this.unit = unit;
            this.text = text;
        }

        @Override
        public Void visitClass(ClassTree type, String outerName) {
            String name = type.getSimpleName().toString();
            if (!name.isEmpty()) {
                add(name, type, type.getModifiers());
            }
            return super.visitClass(type, name);
        }

        @Override
        public Void visitMethod(MethodTree method, String className) {
            boolean isConstructor = method.getReturnType() == null;
            String name = isConstructor ? className : method.getName().toString();
            add(name, method, method.getModifiers());
            return super.visitMethod(method, className);
        }

        private void add(String name, Tree definition, ModifiersTree modifiers) {
            // The tree API gives no position for a name.
            SourcePositions positions = trees.getSourcePositions();
            int start = (int) Math.max(
                    positions.getStartPosition(unit, definition),
                    positions.getEndPosition(unit, modifiers));
            Matcher words = COMMENT_OR_WORD.matcher(text).region(start, text.length());
            int at = words.results()
                    .filter(word -> word.group().equals(name))
                    .mapToInt(word -> word.start())
                    .findFirst()
                    .orElse(start);
            boolean hasDoc = trees.getDocComment(getCurrentPath()) != null;
            long line = unit.getLineMap().getLineNumber(at);
            found.add("[%s, %d, %b]".formatted(quoted(name), line, hasDoc));
        }
    }
}
