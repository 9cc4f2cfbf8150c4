"""Builds Java programs, redirecting their random numbers to the rig.

The name that a file must have, and the class that has `main`, are read from the output of `javac`
and `javap`. That is more reliable than parsing the source.
"""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from diceshell.checker.reporting.requirement import BuildError, NotUnderstood
from diceshell.checker.running.languages.language import Built, Language
from diceshell.checker.running.languages.tools import (
    A_DISPLAY,
    NOT_CODE,
    broken_tool,
    find_tool,
    has_main,
    nearest_first,
    plain_environment,
    run_compiler,
    save_as_utf_8,
    source_text,
    version_of,
)
from diceshell.checker.running.sandbox.access import SUPPORT, installed_with

# These start Java quickly, in little memory, and in the same way on every machine.
_SETTINGS = [
    "-Xshare:auto",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xmx256m",
    "-XX:CompressedClassSpaceSize=32m",
    "-XX:ReservedCodeCacheSize=32m",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Djava.awt.headless=true",
]
# javac and javap are Java's own, so their code need not be verified as it loads, which takes a
# tenth of their time. A Java that lacks this setting ignores it.
_UNVERIFIED = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
]
_TOOL_SETTINGS = [f"-J{setting}" for setting in (*_SETTINGS, *_UNVERIFIED)]
# A short game ends before just-in-time compilation pays off, so put that off. A long simulation
# still reaches the threshold.
_GAME_SETTINGS = [*_SETTINGS, "-XX:CompileThresholdScaling=50"]
# Java ignores HOME and TMPDIR, so set its own properties. ".." is the run's home folder.
_FOLDERS = ["-Duser.home=..", "-Djava.io.tmpdir=.."]

_TIME_UNIT = r"(?:java\.util\.concurrent\.)?(?:TimeUnit\s*\.\s*)?(?:NANO|MICRO|MILLI)?SECONDS"
_FOR_THE_RIG = {
    r"\b(?:java\.lang\.)?(?:Strict)?Math(?=\s*(?:\.|::)\s*random\b)": "diceshell.Rig",
    r"\b(?:java\.lang\.)?Thread(?=\s*\.\s*sleep\b)": "diceshell.Rig",
    rf"\b({_TIME_UNIT})\s*\.\s*sleep\s*\(": r"diceshell.Rig.sleep(\1, ",
    r"\b(new|extends)(\s+)(?:java\.util\.)?Random\b(?!\s*\[)": r"\1\2diceshell.Rig",
    r"\b(?:java\.security\.)?SecureRandom\b": "diceshell.Rig",
    r"\b(?:java\.util\.concurrent\.)?ThreadLocalRandom\b": "diceshell.Rig",
    r"\b(?:java\.util\.)?SplittableRandom\b": "diceshell.Rig",
    r"\b(?:java\.util\.random\.)?RandomGenerator(?=\s*\.\s*(?:getDefault|of)\b)": "diceshell.Rig",
    r"\bimport\s+static\s+java\.lang\.(?:Strict)?Math\.\*;": (
        r"\g<0> import static diceshell.Rig.random;"
    ),
}
"""Patterns for code that draws random numbers or sleeps, and replacements that call the rig."""

# For example, `import games.dice.Die;`.
_IMPORTED_PACKAGE = re.compile(r"\bimport\s+([\w.]+)\.[\w*]+\s*;")
# The typos `system.out` and `java.utils` get the same message, but must not match: they are the
# student's own mistakes.
_MISSING_PACKAGE = r"error: package (?!java\.)(\S+) does not exist\n\s*import\b"
# A method from a newer Java gets the same error as a misspelt one, so the likely ones are listed.
_NEWER_METHOD = (
    r"symbol: +method ((?:get|add|remove)(?:First|Last)|reversed|clamp)\(.*\n"
    r" +location: .*\b(?:\w*(?:List|Set|Deque)<|Math\b)"
)
# For example, `Pig.java:38: error: ';' expected`.
_FILE_WITH_ERROR = re.compile(r"(?m)^(.+\.java):\d+: error: ")
# For example, `hw.java:1: error: class Pig is public, should be declared in a file named Pig.java`.
_MISNAMED = re.compile(r"(?m)^(.+\.java):\d+: error: .* should be declared in a file named (.+)$")
# One class as javap lists it: `Compiled from "Pig.java" public class Pig { ...}`.
_CLASS = re.compile(r'Compiled from "(.+)"\n.*?\b(?:class|enum|interface) ([^\s<]+).*\{\n([^}]*)\}')
# For example, `void main(java.lang.String[])` or `void main()`.
_MAIN_METHOD = re.compile(r"\bvoid main\((?:java\.lang\.String(?:\[\]|\.\.\.))?\)")


def _files_used(source: Path, start: Path) -> list[Path]:
    """Return the files whose classes a source names: those beside it, and those that it imports."""
    code = NOT_CODE.sub(" ", source_text(source))
    words = set(re.findall(r"\w+", code))
    packages = [start.parent.joinpath(*name.split(".")) for name in _IMPORTED_PACKAGE.findall(code)]
    files = (
        path
        for folder in (source.parent, *packages)
        for path in sorted(folder.glob("*.[jJ][aA][vV][aA]"))
    )
    return [path for path in files if path.stem in words and path.is_file()]


def _recode(path: Path) -> None:
    """Convert a Java source to UTF-8, the encoding that `_run_javac` passes to the compiler."""
    if path.suffix.lower() == ".java":
        save_as_utf_8(path)


def _rigged(text: str) -> str:
    """Rewrite a source to take its random numbers from the rig, leaving strings and comments alone.

    `new Random()` becomes `new diceshell.Rig()`, and `Math.random()` becomes
    `diceshell.Rig.random()`.
    """
    # With a capturing group, `re.split` puts the matches at the odd indexes, so the code is at the
    # even ones.
    pieces = re.split(f"({NOT_CODE.pattern})", text)
    for place in range(0, len(pieces), 2):
        for pattern, replacement in _FOR_THE_RIG.items():
            pieces[place] = re.sub(pattern, replacement, pieces[place])
    return "".join(pieces)


def _run_javac(files: Sequence[Path], folder: Path, classes: Path) -> None:
    """Compile the rig and `files`, whose paths are relative to `folder`, into `classes`."""
    # Inline string concatenation cuts each run's start-up time by about a seventh.
    options = ["-encoding", "UTF-8", "-nowarn", "-proc:none", "-XDstringConcat=inline"]
    options += ["-cp", str(classes), "-d", str(classes)]
    names = [f"./{path}" for path in files]
    javac = find_tool("Java", "javac")
    run_compiler([javac, *_TOOL_SETTINGS, *options, *names, SUPPORT / "Rig.java"], folder, classes)


def _renamed(path: Path, name: str, folder: Path) -> Path:
    """Copy a file to the name that `javac` demands, in a folder of its own. Return the copy."""
    copy = path.with_suffix(".renamed") / name
    (folder / copy.parent).mkdir(exist_ok=True)
    shutil.copy(folder / path, folder / copy)
    return copy


def _compile(files: list[Path], folder: Path, classes: Path) -> str:
    """Compile the first file and what it needs. Return that file's name after any renaming.

    Course sites rename files, but `javac` insists that a file is named after its public class, so a
    misnamed file is copied to the right name. Any other file with an error, such as a skeleton or a
    second copy, is dropped, and the build is tried again in case it was not needed.
    """
    files = [
        path if path.suffix == ".java" else _renamed(path, f"{path.stem}.java", folder)
        for path in files
    ]
    first_error = None
    while True:
        try:
            _run_javac(files, folder, classes)
            return files[0].name
        except BuildError as error:
            names = {Path(path): name for path, name in _MISNAMED.findall(str(error))}
            if any(names.get(path, path.name) != path.name for path in files):
                files = [
                    _renamed(each, names[each], folder) if each in names else each for each in files
                ]
                continue
            faulty = set(map(Path, _FILE_WITH_ERROR.findall(str(error)))) & set(files)
            if not faulty:
                raise broken_tool(str(error)) from None
            first_error = first_error or error
            if faulty == {files[0]}:
                raise first_error from None
            files = [files[0], *(path for path in files[1:] if path not in faulty)]


def _main_class(file_name: str, classes: Path) -> str:
    """Return the name of the class from `file_name` that has `main`, according to `javap`."""
    javap = find_tool("Java", "javap")
    command = [javap, *_TOOL_SETTINGS, *map(str, sorted(classes.rglob("*.class")))]
    listing = run_compiler(command, classes, classes)
    mains: list[str] = [
        name
        for source, name, members in _CLASS.findall(listing)
        if source == file_name and _MAIN_METHOD.search(members)
    ]
    if not mains:
        raise NotUnderstood("no class has a main method")
    # A helper class may have its own `main` for testing, so prefer the class named after the file.
    return max(mains, key=lambda name: f"{name.rpartition('.')[2]}.java" == file_name)


def _build(start: Path, sources: Sequence[Path], folder: Path, tools: Path) -> Built:
    """Compile a Java program, with the rig if possible.

    Args:
        start: The source file that has `main`.
        sources: All the source files that it may be built with.
        folder: The scratch copy of the submission.
        tools: An empty folder for the rewritten sources and the compiled classes.
    """
    files = [path.relative_to(folder) for path in nearest_first(sources, start)]
    classes = tools / "classes"
    classes.mkdir()
    rigged = Path(shutil.copytree(folder, tools / "rigged", symlinks=True))
    for path in files:
        (rigged / path).write_text(_rigged((folder / path).read_text("utf-8")), "utf-8")
    try:
        file_name = _compile(files, rigged, classes)
    except (BuildError, NotUnderstood):
        # The rewriting may have caused the error, and the student must not be blamed for that. So
        # compile the original sources; if that works, the program runs without the rig.
        file_name = _compile(files, folder, classes)
    java = find_tool("Java", "java")
    command = [
        java,
        *_GAME_SETTINGS,
        *_FOLDERS,
        "-cp",
        str(classes),
        _main_class(file_name, classes),
    ]
    return Built(command, plain_environment(), folder, sources, [classes, *installed_with(java)])


JAVA = Language(
    suffixes=(".java",),
    is_program=has_main,
    files_used=_files_used,
    recode=_recode,
    build=_build,
    reads_input=re.compile(r"\bSystem\s*\.\s*(?:in|console)\b"),
    test_library=re.compile(r"\bimport\s+(?:static\s+)?(?:org\.junit|junit|org\.testng)\b"),
    out_of_reach={
        r"\bRandomGeneratorFactory\b": "RandomGeneratorFactory",
        r"\bnextBytes\b": "random bytes",
        r"\bnext(?:Gaussian|Exponential)\b": "a distribution that is not even",
        r"\bshuffle\s*\(": "a shuffle",
    },
    crash_report=re.compile(r"Exception in thread"),
    crash_cause=re.compile(r"\S+Exception\b.*"),
    crash_frame=re.compile(
        r"at [\w.$]*\.(?P<function>[\w$<>]+)\((?P<file>.+\.java):(?P<line>\d+)\)"
    ),
    version=lambda start: version_of(find_tool("Java", "javac")),
    machine_lacks={
        _MISSING_PACKAGE: r"\1",
        _NEWER_METHOD: r"a newer Java, for \1",
        r"error: (.+) (?:is|are) (?:a preview feature|not supported in -source)": (
            r"a newer Java, for \1"
        ),
        r"java\.awt\.HeadlessException|UnsatisfiedLinkError: .*awt": A_DISPLAY,
    },
)
