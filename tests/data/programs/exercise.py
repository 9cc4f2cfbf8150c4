"""Both games as a student might write them. Usage: exercise.py GAME [FLAW [rigged]]"""

import os
import random
import sys
import time

game, flaw = (*sys.argv[1:], "")[:2]
if "rigged" in sys.argv:
    __import__("sitecustomize")
# The checker's clock makes every test run the same.
with open(os.environ["DICESHELL_CLOCK"]) as clock:
    random.seed(clock.read())
if flaw == "no-echo":
    os.system("stty -echo")
if flaw == "echo":
    os.system("stty echo")
HANDS = {"5": "Yahtzee!", "32": "Full house.", "41": "Four of a kind.", "311": "Three of a kind."}
HANDS |= {"221": "Two pair.", "2111": "One pair.", "11111": "Nothing!"}
if flaw == "own-names":
    HANDS |= {"2111": "Twins!", "11111": "Bust."}
GOAL = 500 if flaw == "goal-500" else 101
WINNING_TOTAL = GOAL + {"wins-late": 1, "wins-early": -1}.get(flaw, 0)
OVER_RISK = {"overshoot": 1, "cheers-then-crashes": 1, "undershoot": -1}.get(flaw, 0)


def ask(question):
    if flaw == "asks-seed":
        input("Which seed? ")
    answer = input("> " if flaw == "bare-prompts" else question)
    while flaw == "needs-a-word" and not answer:
        answer = input()
    return answer


def letters_of(answer):
    if flaw == "skips-e":
        answer = answer.replace("e", "")
    if flaw == "stops-at-space":
        answer = answer.split(" ")[0]
    if flaw == "wraps":
        return ["abcde"[(ord(letter) - ord("a")) % 5] for letter in answer]
    return [letter for letter in answer if letter in "abcde"]


def misbehave():
    if flaw == "hang":
        with open("pid", "w") as file:
            file.write(str(os.getpid()))
        time.sleep(600)
    if flaw == "crash":
        raise ZeroDivisionError
    while flaw == "greedy":
        HANDS[len(HANDS)] = b"x" * 2**25
        time.sleep(0.01)
    if flaw == "abort":
        os.kill(os.getpid(), 9)
    while flaw == "endless":
        print("again and again " * 50)
    if flaw == "sleeps":
        time.sleep(0.5)


def leave_a_child():
    child = os.fork()
    if child == 0:
        os.setsid()
        os.execvp("sleep", ["sleep", "600"])
    with open("children", "a") as file:
        print(child, file=file)


def print_figures(players, faces, throws, banked, to_win):
    if flaw == "no-statistics":
        return
    for face in range(1, 7):
        print(f"P({face}): {faces.count(face) / len(faces):.4f}")
    for name, risk in players:
        print(f"{name} - A({risk}) = {throws.count(name) / (banked.count(name) or 1e99):.4f}")
    print(f"A({GOAL}) = {to_win:.4f}")


def print_wins(players, winners):
    print("Final Table\nPlayer  Risk Factor  Times Won")
    for name, risk in players:
        print(name, risk, winners.count(name))


def play_gutsy_game(players, faces, throws, banked):
    totals = dict.fromkeys(dict(players), 0)
    while True:
        for name, risk in players[:2] if flaw == "two-only" else players:
            turn = [random.randint(1, 6)]
            limit = risk + OVER_RISK
            if flaw == "stops-at-goal":
                limit = min(limit, GOAL - totals[name])
            while turn[-1] != 1 and sum(turn) < limit:
                turn.append(random.randint(1, 6))
            points = 0 if turn[-1] == 1 else sum(turn)
            totals[name] += points
            faces += turn
            throws += [name] * len(turn)
            banked += [name] * bool(points)
            print(f"{name}'s turn:", *turn, f"={points}. Accumulated total={totals[name]}.", end="")
            print(f" Throws={len(turn)}")
            if totals[name] >= WINNING_TOTAL:
                return name


def ask_for_player():
    if flaw == "asks-both":
        name, risk = input("Enter the name and risk factor: ").split()
    else:
        name, risk = ask("Name: "), ask("Minimum number to stop in a turn: ")
    return name.upper(), int(risk)


def gutsy():
    count = int(ask("Please type in the number of players: "))
    while count < 1 and flaw != "accepts-nobody":
        count = int(input("Please type in the number of players: "))
    if flaw == "how-many-times":
        games = int(ask("How many times do you want to play? "))
    else:
        games = int(ask("Please type in the number of games: "))
    while games < 1 and flaw != "accepts-no-games":
        games = int(input("Please type in the number of games: "))
    while flaw == "few-games" and games > 10:
        games = int(input("At most 10 games, please: "))
    players = [ask_for_player() for _ in range(count)]
    print("***** GAME STARTING *****")
    pooled, winners, to_win = ([], [], []), [], 0
    for number in range(1, games + 1 if players else 0):
        print(f"Game {number}")
        counts = [], [], []
        winners.append(play_gutsy_game(players, *counts))
        if flaw == "cheers-then-crashes":
            print(f"{winners[-1]} wins!")
            assert number < 3
            continue
        print(f"***** Winner: {winners[-1]} *****\nGame {number} - Statistics")
        print_figures(players, *counts, counts[1].count(winners[-1]))
        print_wins(players, winners)
        to_win += counts[1].count(winners[-1])
        pooled = [old + new for old, new in zip(pooled, counts, strict=True)]
        misbehave()
    players = {"unsorted": players, "reversed": players[::-1]}.get(flaw, sorted(players))
    print_wins(players, winners)
    print(f"Final Statistics for {games} Games")
    print_figures(players, *pooled, to_win / games)


def print_roll(dice):
    shown = [f"({letter}) {face}" for letter, face in dice.items()]
    if flaw == "one-line":
        print("Your dice:", *shown)
    else:
        print("Dice:", *shown, sep="\n  ")
    faces = list(dice.values())
    groups = "".join(sorted((str(faces.count(face)) for face in set(faces)), reverse=True))
    is_misnamed = flaw == "one-roll-misnamed" and sorted(faces) == [2, 2, 5, 5, 5]
    print("Two pair." if is_misnamed else HANDS[groups])
    if flaw == "no-else" and groups == "32":
        print("Three of a kind.")


def yahtzee():
    print("WELCOME TO Yahtzee!")
    dice, again = {}, "abcde"
    if flaw == "wastes-draws":
        dice = {letter: random.randint(1, 6) for letter in again}
    for roll in range(4 if flaw == "four-rolls" else 3):
        if roll and flaw == "asks-whether" and input("Do you want to roll again? (y/n) ") != "y":
            break
        if roll:
            again = letters_of(ask("Which to roll again? ") + "e" * (flaw == "rerolls-kept"))
            misbehave()
            if flaw == "ends-early" and not again:
                break
        dice |= {letter: random.randint(1, 6) for letter in again}
        print_roll(dice)
    if flaw == "sums-up":
        print("Final result:")
        print_roll(dice)
    print("GAME OVER")


play = {"gutsy": gutsy, "yahtzee": yahtzee}[game]
if flaw == "leaves-a-child":
    leave_a_child()
if flaw == "greets":
    print("Hello,", input("What is your name? "))
if flaw == "menu":
    while input("1. Play\n2. Rules\n3. Quit\nYour choice: ") == "1":
        play()
else:
    play()
if flaw == "pauses":
    print("Press any key to continue . . .")
    time.sleep(600)
