"""Java. The class that holds `main` may have any name and package."""

import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from harness.errors import JudgeError
from harness.programs import store
from harness.programs.builder import OUTPUT, SCRATCH, Builder, Compiled
from harness.programs.probing import MissingToolchain, Toolchain, ask, existing, own_libraries, without_python
from harness.programs.program import Program
from harness.programs.references import needed_by, outline
from harness.running.facts import Command
from harness.support.blob import digest_of

_COLLECTOR = "-XX:+UseSerialGC"
# JDK 17 can map ready-made objects from its class archive only under G1, which with less compiling halves the
# start. Both slow a long run, and G1 takes more memory, so these flags never decide a TLE or an MLE.
_QUICK_START = (
    _COLLECTOR,
    *("-XX:+UseG1GC", "-Xms40m", "-XX:ParallelGCThreads=1", "-XX:ConcGCThreads=1", "-XX:G1ConcRefinementThreads=0"),
    # Methods are compiled late, but long loops soon.
    *("-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=30", "-XX:Tier3BackEdgeThreshold=4000"),
    "-XX:ReservedCodeCacheSize=16m",
)
_ARCHIVE = "classes.jsa"
# The classes that this loads go into the archive, parsed and verified once.
_TYPICAL_PROGRAM = """
import java.io.*;
import java.math.*;
import java.util.*;
import java.util.stream.*;

public class Typical {
    public static void main(String[] arguments) throws Exception {
        Scanner in = new Scanner(new ByteArrayInputStream("1 2 3.5 word\\nline\\n".getBytes()));
        int count = in.nextInt();
        long big = in.nextLong();
        double real = in.nextDouble();
        String word = in.next();
        while (in.hasNextLine()) in.nextLine().split("\\\\s+");
        new Scanner(System.in).hasNext();
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        new StreamTokenizer(reader).nextToken();
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        out.printf("%d %5s %.2f%n", count, new StringTokenizer(word).nextToken(), real);
        out.println("a" + count);
        out.println("a" + big);
        out.println("a" + real);
        out.println("a" + word);
        out.println(count + " " + count);
        out.println(word + " " + count);
        out.println(big + " " + big);
        out.println(word + word + count + word.charAt(0));
        List<Integer> list = new LinkedList<>(Arrays.asList(3, 1, 2));
        list.sort((first, second) -> first - second);
        list.sort(Comparator.comparingInt(number -> -number));
        out.println(list.stream().filter(number -> number > 0).map(String::valueOf).collect(Collectors.joining(" ")));
        int[] numbers = Arrays.stream("2 1".split(" ")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        out.println(Arrays.asList(new TreeSet<>(list), new PriorityQueue<>(list), new Stack<>()));
        out.println(new BigDecimal(BigInteger.TEN.pow(20)).setScale(2, RoundingMode.HALF_UP));
        out.close();
        System.exit(0);
    }
}
"""
_JVM_FLAGS = (
    _COLLECTOR,
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:ActiveProcessorCount=2",
    "-XX:+DisplayVMOutputToStderr",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
)
# The JVM's own warnings go to stdout, where they would be taken for the program's output.
_QUIET = "-Xlog:disable"
COMPILER_JVM_FLAGS = ("-XX:TieredStopAtLevel=1", "-Xss64m", "-Xmx1g")
# The JVM encodes file names, and so class names, as the locale says.
_LOCALE = ("LC_ALL", "C.UTF-8")
_LOCALE_FILES = ("/usr/lib/locale/C.utf8", "/usr/lib/locale/C.UTF-8")


def locate(tool: str) -> Toolchain:
    settings = ask(tool, "-J-XshowSettings:properties", "-version", with_stderr=True)
    properties = dict(re.findall(r"(?m)^ +([\w.]+) = (.*)$", settings))
    if "java.home" not in properties:
        raise MissingToolchain(f"{tool} does not say where its JDK is")
    home = Path(properties["java.home"])
    home = home.parent if home.name == "jre" else home
    # Some conda builds give the whole environment as the JDK's home.
    parts = [*(home / name for name in ("bin", "conf", "jre", "release")), *without_python(home / "lib")]
    # Distributions move the configuration to /etc and leave links to it.
    linked = [path for part in parts if part.name != "bin" for path in part.rglob("*") if path.is_symlink()]
    return Toolchain(
        path=str(home / "bin" / "javac"),
        version=f"{properties.get('java.vm.name')} {properties.get('java.runtime.version')}",
        readable=existing([*parts, *filter(Path.is_file, linked), *own_libraries(tool), *_LOCALE_FILES]),
        details={
            "home": str(home),
            "build": properties.get("java.runtime.version", ""),
            "release": properties.get("java.specification.version", ""),
        },
    )


def compile(builder: Builder) -> Compiled:
    sources = builder.sources()
    outlines = {name: outline(text) for name, text in sources.items()}
    copies = {}
    for number, name in enumerate(needed_by(builder.entry, sources)):
        # javac insists that a public class and its file have one name.
        copy = f"{SCRATCH}/{number}/{(outlines[name].public_type or 'Main')[:60]}.java"
        builder.write(copy, builder.files[name])
        copies[copy] = name
    flags = (f"-J{flag}" for flag in (*_jvm_flags(builder.toolchain), *COMPILER_JVM_FLAGS))
    arguments = (*flags, *builder.flags, "-cp", OUTPUT, "-d", OUTPUT, *copies)
    compiled = builder.run(builder.toolchain.path, *arguments, environment=environment(builder.toolchain))
    messages = compiled.messages
    for copy, name in copies.items():
        messages = messages.replace(copy, name)
    entry = outlines[builder.entry]
    if not compiled.ok:
        return Compiled(False, messages)
    if not entry.main_classes and not (builder.folder / OUTPUT / "Main.class").exists():
        return Compiled(False, f"{builder.entry}: error: no class has a method public static void main(String[])")
    share_classes(builder)
    candidates = entry.main_classes or ("Main",)
    preferred = (entry.public_type, "Main", PurePosixPath(builder.entry).stem)
    main = next((name for name in preferred if name in candidates), candidates[0])
    return Compiled(True, messages, f"{entry.package}.{main}".lstrip("."))


def share_classes(builder: Builder) -> None:
    """Makes the archive of commonly used JDK classes, once for each JDK. Programs run without it if that fails."""
    toolchain = builder.toolchain

    def make(folder: Path) -> Compiled:
        maker = Builder(Program("java", (), "Typical.java"), toolchain, builder.runner, folder)
        maker.write(maker.entry, _TYPICAL_PROGRAM)
        # Without an archive of its own, the JVM lists the classes that it generates too.
        java = (*starter(toolchain), *_QUICK_START[1:], "-XX:-UseSerialGC", "-Xmx256m")
        for step in (
            (toolchain.path, *(f"-J{flag}" for flag in (*_jvm_flags(toolchain), *COMPILER_JVM_FLAGS)), maker.entry),
            (*java, "-Xshare:off", "-XX:DumpLoadedClassList=list", "-cp", ".", "Typical"),
            (*java, "-Xshare:dump", "-XX:SharedClassListFile=list", f"-XX:SharedArchiveFile={OUTPUT}/{_ARCHIVE}"),
        ):
            if not (done := maker.run(*step, environment=environment(toolchain))).ok:
                break
        return done

    if not toolchain.details["release"].startswith("1.") and not store.contains(key := _archive_key(toolchain)):
        with suppress(JudgeError):
            store.obtain(key, make)


def _archive_key(toolchain: Toolchain) -> str:
    """Returns the archive's cache key. Its prefix names a lock of its own, as a program's is held meanwhile."""
    jdk = (toolchain.details["home"], toolchain.details["build"])
    return "cds" + digest_of(jdk, _TYPICAL_PROGRAM, _JVM_FLAGS, _QUICK_START)[:29]


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    return jvm_command(toolchain, folder, start)


def starter(toolchain: Toolchain) -> tuple[str, ...]:
    """Returns the `java` command, with the flags that every JVM gets."""
    return f"{toolchain.details['home']}/bin/java", *_jvm_flags(toolchain)


def jvm_command(toolchain: Toolchain, folder: Path, main_class: str, *jars: str) -> Command:
    """Returns how to run the classes in a folder."""
    # Without the flag, running out of memory in a second thread would end as a success with no output.
    flags = ["-XX:+ExitOnOutOfMemoryError", "-cp", ":".join((str(folder), *jars))]
    readable = [folder, *map(Path, toolchain.readable)]
    if shared := store.look_up(_archive_key(toolchain)):
        flags.append(f"-XX:SharedArchiveFile={shared / _ARCHIVE}")
        readable.append(shared)
    argv, quick = (*starter(toolchain), *flags, main_class), _QUICK_START if shared else ()
    return Command(argv, environment(toolchain), tuple(readable), socket_pairs=True, quick_start=quick)


def _jvm_flags(toolchain: Toolchain) -> tuple[str, ...]:
    return _JVM_FLAGS if toolchain.details["release"].startswith("1.") else (*_JVM_FLAGS, _QUIET)


def environment(toolchain: Toolchain) -> tuple[tuple[str, str], ...]:
    # The launcher's own search for its libraries goes through /proc.
    return _LOCALE, ("LD_LIBRARY_PATH", f"{toolchain.details['home']}/lib")
