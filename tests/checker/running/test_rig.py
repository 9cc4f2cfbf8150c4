"""Every usual way to make a die shows the faces that are fed, and a wrong way does not."""

import shlex
import subprocess
import sys

import pytest
from programs import checked_by_transcript, needs, runs_programs, write_files

from diceshell.checker.judging.programs import model_solution
from diceshell.checker.reporting.review import review_text
from diceshell.checker.running.draws import draws_for
from diceshell.checker.running.run import PUZZLED, RunPlan
from diceshell.dice import seeded_hand

pytestmark = [runs_programs, pytest.mark.slow]

FACES = [6, 1, 3, 2, 5, 4]
LINE = "6 1 3 2 5 4"
TWELVE_DICE = f"rig> {LINE} {LINE}\n{LINE} {LINE}\nexit>"
C_THROWS = """#include <stdio.h>
#include <stdlib.h>
int main() { unsigned seed = rand(); for (int i = 0; i < 12; i++) printf("%d ", (int)(THROW)); }
"""
JAVA_THROWS = """import java.util.*;
class A { public static void main(String[] words) {
    Random dice = new Random(); byte[] bytes = new byte[4]; int face;
    List<Integer> faces = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6));
    for (int i = 0; i < 12; i++) { THROW; System.out.println(face); } } }
"""


def output_of(built, draws):
    run = built.run(RunPlan(lambda run: PUZZLED, list(draws)))
    return [line.strip() for line in run.screen.splitlines()]


def output(program, faces):
    with model_solution(program, timeout=10) as built:
        return output_of(built, draws_for(faces))


def assert_all_show_the_faces(name, frame, line, ways):
    """Run a program that has a `line` to throw six dice in each way, also on off-centre draws."""
    write_files({name: frame.replace("LINES", "\n".join(line.replace("DIE", way) for way in ways))})
    with model_solution(name, timeout=10) as built:
        for place in (0.05, 0.5, 0.95):
            shown = output_of(built, draws_for(FACES * len(ways), place))
            assert dict(zip(ways, shown, strict=True)) == dict.fromkeys(ways, LINE), place


def test_python(folder):
    ways = [
        "random.randint(1, 6)",
        "random.randrange(6) + 1",
        "random.choice(range(1, 7))",
        "random.choices(range(1, 7))[0]",
        "random.sample(range(1, 7), 1)[0]",
        "int(random.random() * 6) + 1",
        "int(random.uniform(1, 7))",
        "round(random.uniform(0.5, 6.5))",
        "random.choices(range(1, 7), weights=[1] * 6)[0]",
        "random.Random(7).randint(1, 6)",
        "random.randrange(1000000) % 6 + 1",
        "random.randint(1, 1000) % 6 + 1",
        "random.randrange(600) // 100 + 1",
    ]
    frame = "import random\nrandom.seed(1)\nLINES"
    assert_all_show_the_faces("a.py", frame, "print(*(DIE for _ in range(6)))", ways)


C_LINE = 'for (int i = 0; i < 6; i++) printf("%d ", (int)(DIE)); puts("");'
C_FRAME = "#include <stdio.h>\n#include <stdlib.h>\nint main() { srand(1);\nLINES\n}"


@needs("cc")
def test_c(folder):
    ways = [
        "rand() % 6 + 1",
        "random() % 6 + 1",
        "1 + 6.0 * rand() / (RAND_MAX + 1.0)",
        "lrand48() % 6 + 1",
        "1 + 6 * drand48()",
    ]
    assert_all_show_the_faces("a.c", C_FRAME, C_LINE, ways)


@needs("c++")
def test_cpp(folder):
    frame = f"#include <random>\nstd::mt19937 engine(7);\n{C_FRAME}"
    ways = [
        "std::rand() % 6 + 1",
        "std::uniform_int_distribution<>(1, 6)(engine)",
        "std::uniform_int_distribution<unsigned>{0, 5}(engine) + 1",
        "std::uniform_int_distribution<>(1, 1000)(engine) % 6 + 1",
    ]
    assert_all_show_the_faces("a.cpp", frame, C_LINE, ways)


@needs("javac")
def test_java(folder):
    frame = (
        "import java.util.Random; import java.util.concurrent.ThreadLocalRandom;\n"
        "import java.security.SecureRandom;\n"
        "class A { public static void main(String[] words) throws Exception {\n"
        "// None of these pauses may take place, or the run is out of time.\n"
        "for (int i = 0; i < 9; i++) { java.util.concurrent.TimeUnit.SECONDS.sleep(2);\n"
        "Thread.sleep(2000, 1); Thread.sleep(Math.max(1, 2000)); } Random seeded = new Random(7);\n"
        "LINES\n} }"
    )
    ways = [
        "(int) (Math.random() * 6) + 1",
        "seeded.nextInt(6) + 1",
        *("seeded.nextInt(1000) % 6 + 1", "seeded.nextLong(1, 1000) % 6 + 1"),
        "Math.abs(seeded.nextInt()) % 6 + 1",
        "(int) (new java.util.Random().nextDouble() * 6) + 1",
        "ThreadLocalRandom.current().nextInt(1, 7)",
        "new SecureRandom().nextInt(6) + 1",
        "SecureRandom.getInstanceStrong().nextInt(6) + 1",
        "(int) (StrictMath.random() * 6) + 1",
        "java.util.random.RandomGenerator.getDefault().nextInt(1, 7)",
        'java.util.random.RandomGenerator.of("Random").nextInt(1, 7)',
        "new java.util.SplittableRandom().nextInt(1, 7)",
        *("seeded.nextLong(1, 7)", "seeded.nextLong(6) + 1", "Math.abs(seeded.nextLong() % 6) + 1"),
        *("(int) seeded.nextDouble(1, 7)", "(int) seeded.nextDouble(6) + 1"),
        *("(int) seeded.nextFloat(1, 7)", "(int) seeded.nextFloat(6) + 1"),
        "(int) (seeded.nextFloat() * 6) + 1",
        *("seeded.ints(1, 7).findFirst().getAsInt()", "seeded.ints(1, 1, 7).sum()"),
        *("seeded.longs(1, 7).findFirst().getAsLong()", "seeded.longs(1, 1, 7).sum()"),
        *("seeded.ints(1).sum() % 6 + 1", "seeded.longs(1).sum() % 6 + 1"),
        *("(int) seeded.doubles(1, 1, 7).sum()", "(int) (seeded.doubles(1).sum() * 6) + 1"),
    ]
    line = 'for (int i = 0; i < 6; i++) System.out.print((DIE) + " "); System.out.println();'
    assert_all_show_the_faces("A.java", frame, line, ways)


@needs("cc")
@pytest.mark.skipif(sys.platform != "linux", reason="the rig is preloaded only on Linux")
def test_a_finished_program(folder):
    write_files({"a.c": C_FRAME.replace("LINES", C_LINE.replace("DIE", "rand() % 6 + 1"))})
    subprocess.run(["cc", "a.c"], check=True)
    assert output("./a.out", FACES) == [LINE]


@pytest.mark.parametrize(
    "throw",
    [
        "faces = [1, 2, 3, 4, 5, 6]; random.shuffle(faces); face = faces[0]",
        "face = next(n for n in iter(lambda: random.getrandbits(3), 9) if 1 <= n <= 6)",
        "face = random.randbytes(1)[0] % 6 + 1",
        "face = int(random.betavariate(1, 1) * 6) + 1",
        "face = int(statistics.NormalDist().cdf(random.gauss()) * 6) + 1",
        "face = random.SystemRandom().randint(1, 6)",
    ],
    ids=["shuffle", "getrandbits", "randbytes", "betavariate", "gauss", "SystemRandom"],
)
def test_an_honest_python_die_that_the_rig_cannot_steer_is_not_understood(folder, throw):
    write_files({"a.py": f"import random, statistics\nfor _ in range(12):\n {throw}; print(face)"})
    assert "cannot be rigged" in checked_by_transcript("a.py", TWELVE_DICE).error


@pytest.mark.parametrize(
    ("name", "frame", "throw"),
    [
        pytest.param(name, frame, throw, marks=needs(tool), id=throw[:24])
        for tool, name, frame, throws in [
            ("cc", "a.c", C_THROWS, ["rand_r(&seed) % 6 + 1", "labs(mrand48() % 6) + 1"]),
            (
                "c++",
                "a.cpp",
                f"#include <random>\nstd::mt19937 engine(rand());\n{C_THROWS}",
                ["engine() % 6 + 1", "std::uniform_real_distribution<>(1, 7)(engine)"],
            ),
            (
                "javac",
                "A.java",
                JAVA_THROWS,
                [
                    "dice.nextBytes(bytes); face = Math.abs(bytes[3] % 6) + 1",
                    "Collections.shuffle(faces, dice); face = faces.get(0)",
                ],
            ),
        ]
        for throw in throws
    ],
)
def test_nor_is_one_in_the_other_languages(folder, name, frame, throw):
    write_files({name: frame.replace("THROW", throw)})
    assert "cannot be rigged" in checked_by_transcript(name, TWELVE_DICE).error


def python_printing(die, count):
    code = f"import random; print(*({die} for _ in range({count})))"
    return shlex.join([sys.executable, "-c", code])


def test_a_wrong_die_shows_other_faces():
    assert output(python_printing("random.randrange(1, 6)", 6), FACES) == ["5 1 3 2 4 3"]


def test_the_faces_of_seed_0_follow_without_end():
    (line,) = output(python_printing("random.randint(1, 6)", 50_006), FACES)
    seeded = seeded_hand(0)
    assert list(map(int, line.split())) == FACES + [next(seeded) for _ in range(50_000)]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "import random\nprint('Die', random.randint(0, 6))"),
        pytest.param(
            "a.cpp",
            "#include <iostream>\n#include <random>\nint main() { std::mt19937 engine;\n"
            'std::cout << "Die " << std::uniform_int_distribution<>(0, 6)(engine); }',
            marks=needs("c++"),
        ),
        pytest.param(
            "A.java",
            "class A { public static void main(String[] words) {\n"
            'System.out.println("Die " + new java.util.Random().nextInt(7)); } }',
            marks=needs("javac"),
        ),
    ],
    ids=["Python", "C++", "Java"],
)
def test_the_rig_sees_the_range_that_is_asked_for(folder, name, source):
    write_files({name: source})
    report = checked_by_transcript(name, "rig> 1\nDie 1\nexit>")
    assert report.evidence.doubts == ("it draws from 0 to 6, which is 7 values and not 6",)


def test_a_wide_draw_that_is_reduced_to_a_die_is_certain(folder):
    write_files({"a.py": "import random; print('Die', random.randint(0, 9999) % 6 + 1)"})
    assert review_text(checked_by_transcript("a.py")) == ""
