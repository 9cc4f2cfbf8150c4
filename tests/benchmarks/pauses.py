"""Grades right programs that pause, on busy cores: python tests/benchmarks/pauses.py [GRADINGS]

Each is graded by both ways of telling when it waits: by asking Linux, and by its silence alone, as
on a system that does not say. The exit status is 1 if any mark is wrong.
"""

import multiprocessing
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript.format import read_transcript
from diceshell.checker.judging.programs import _judge_surely
from diceshell.checker.running.building import candidates
from diceshell.checker.running.process import Process

TRANSCRIPT = "rig> 4\nDie 4\nAgain?\ntype> y\nrig> 2\nDie 2\nAgain?\ntype> n\nBye\nexit>\n"
PYTHON = """import random, select, threading
SETUP
while True:
    PAUSE
    print("Die", random.randint(1, 6))
    if input("Again? ") != "y":
        break
print("Bye")
"""
C = """#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    char answer[9] = "y";
    while (answer[0] == 'y') {
        PAUSE;
        printf("Die %d\\nAgain? ", rand() % 6 + 1);
        scanf("%8s", answer);
    }
    puts("Bye");
}
"""
JAVA = """public class Game { public static void main(String[] words) throws Exception {
    java.util.Scanner in = new java.util.Scanner(System.in);
    do {
        synchronized (in) { in.wait(100); }
        System.out.print("Die " + (1 + (int) (Math.random() * 6)) + "\\nAgain? ");
    } while (in.nextLine().equals("y"));
    System.out.println("Bye");
} }
"""
# The rig skips none of these pauses.
PROGRAMS = {
    "event.py": PYTHON.replace("SETUP", "").replace("PAUSE", "threading.Event().wait(0.1)"),
    "readline-select.py": PYTHON.replace("SETUP", "import readline").replace(
        "PAUSE", "select.select([], [], [], 0.05)"
    ),
    "poll.c": C.replace("PAUSE", "poll(NULL, 0, 70)"),
    "clock.c": C.replace(
        "PAUSE", "clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, 33000000}, NULL)"
    ),
    "Game.java": JAVA,
}


def keep_busy():
    while True:
        pass


def grade_often(name, assignment, scratch, gradings):
    """Return how many marks were wrong, and how many right ones went to review."""
    (scratch / name).write_text(PROGRAMS[name])
    built = candidates(str(scratch / name), [], "", scratch)[0].build()

    def grade(seed):
        # The end of a grading ends whatever runs in its folder, so each needs its own.
        folder = Path(tempfile.mkdtemp(dir=scratch))
        return _judge_surely(name, built, assignment, folder, timeout=10, seed=seed)

    with ThreadPoolExecutor(6) as pool:
        reports = list(pool.map(grade, range(gradings)))
    return sum(each.status != 0 for each in reports), sum(bool(each.remarks) for each in reports)


def main():
    gradings = int(sys.argv[1]) if sys.argv[1:] else 200
    for _ in range(2):
        multiprocessing.Process(target=keep_busy, daemon=True).start()
    wrong_in_all = 0
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "game.txt").write_text(TRANSCRIPT)
        assignment = Assignment(transcripts={"game": read_transcript(scratch / "game.txt")})
        for way in ("asking Linux", "silence alone"):
            if way == "silence alone":
                Process.is_reading = lambda self: False
                Process.waits_for_terminal = lambda self: None
            for program in PROGRAMS:
                wrong, reviewed = grade_often(program, assignment, scratch, gradings)
                print(f"{way:15}{program:20}{wrong} wrong, {reviewed} to review, of {gradings}")
                wrong_in_all += wrong
    sys.exit(bool(wrong_in_all))


if __name__ == "__main__":
    main()
