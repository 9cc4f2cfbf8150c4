"""Every usual way to make a die shows the faces that are fed, and a wrong way does not."""

import shlex
import subprocess
import sys

import pytest
from programs import needs, runs_programs, write_files

from diceshell.checker.programs import model_solution
from diceshell.checker.running.draws import draws_for
from diceshell.checker.running.run import PUZZLED, Plan
from diceshell.dice import seeded_hand

pytestmark = runs_programs

FACES = [6, 1, 3, 2, 5, 4]
LINE = "6 1 3 2 5 4"


def output(program, faces):
    with model_solution(program, timeout=10) as built:
        run = built.run(Plan(lambda run: PUZZLED, list(draws_for(faces))))
    return [line.strip() for line in run.screen.splitlines()]


def assert_all_show_the_faces(name, frame, line, ways):
    """Run a program that has a `line` to throw six dice in each way."""
    write_files({name: frame.replace("LINES", "\n".join(line.replace("DIE", way) for way in ways))})
    shown = output(name, FACES * len(ways))
    assert dict(zip(ways, shown, strict=True)) == dict.fromkeys(ways, LINE)


def test_python(folder):
    ways = [
        "random.randint(1, 6)",
        "random.randrange(6) + 1",
        "random.choice(range(1, 7))",
        "random.choices(range(1, 7))[0]",
        "random.sample(range(1, 7), 1)[0]",
        "int(random.random() * 6) + 1",
        "int(random.uniform(1, 7))",
        "random.Random(7).randint(1, 6)",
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
    ]
    assert_all_show_the_faces("a.cpp", frame, C_LINE, ways)


@needs("javac")
def test_java(folder):
    frame = (
        "import java.util.Random; import java.util.concurrent.ThreadLocalRandom;\n"
        "import java.security.SecureRandom;\n"
        "class A { public static void main(String[] words) { Random seeded = new Random(7);\n"
        "LINES\n} }"
    )
    ways = [
        "(int) (Math.random() * 6) + 1",
        "seeded.nextInt(6) + 1",
        "Math.abs(seeded.nextInt()) % 6 + 1",
        "(int) (new java.util.Random().nextDouble() * 6) + 1",
        "ThreadLocalRandom.current().nextInt(1, 7)",
        "new SecureRandom().nextInt(6) + 1",
    ]
    line = 'for (int i = 0; i < 6; i++) System.out.print((DIE) + " "); System.out.println();'
    assert_all_show_the_faces("A.java", frame, line, ways)


@needs("cc")
@pytest.mark.skipif(sys.platform != "linux", reason="the rig is preloaded only on Linux")
def test_a_finished_program(folder):
    write_files({"a.c": C_FRAME.replace("LINES", C_LINE.replace("DIE", "rand() % 6 + 1"))})
    subprocess.run(["cc", "a.c"], check=True)
    assert output("./a.out", FACES) == [LINE]


def python_printing(die, count):
    code = f"import random; print(*({die} for _ in range({count})))"
    return shlex.join([sys.executable, "-c", code])


def test_a_wrong_die_shows_other_faces():
    assert output(python_printing("random.randrange(1, 6)", 6), FACES) == ["5 1 3 2 4 3"]


def test_the_faces_of_seed_0_follow_without_end():
    (line,) = output(python_printing("random.randint(1, 6)", 50_006), FACES)
    seeded = seeded_hand(0)
    assert list(map(int, line.split())) == FACES + [next(seeded) for _ in range(50_000)]
