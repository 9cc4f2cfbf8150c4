# Fault: the player is bust on exactly 21 (>= in place of >).
import random


def roll():
    return random.randint(1, 6)


print("~~ 21 ~~  Don't go over!")
score = 0
while True:
    r = roll()
    score += r
    print("Roll:", r, " Score:", score)
    if score >= 21:
        print("Oh no, bust! You lose :(")
        raise SystemExit
    if input("Do you want another roll? ").lower() != "y":
        break
bot = 0
while bot < 17:
    r = roll()
    bot += r
    print("Bot roll:", r, " Bot score:", bot)
print("You finished on", score, "and the bot on", bot)
if bot > 21:
    print("The bot is bust! You win :)")
elif score > bot:
    print("You win :)")
elif score < bot:
    print("You lose :(")
else:
    print("Draw :|")
