# Fault: the turn is switched before the winner is announced, so the loser is named.
from random import randint

print("Two players, twenty squares, one die.")
board = [0, 0]
t = randint(0, 1)
print("Player %d kicks off." % (t + 1))
while max(board) < 20:
    d = randint(1, 6)
    board[t] += d
    print("Player %d throws a %d. Square: %d" % (t + 1, d, board[t]))
    if board[0] == board[1]:
        board[1 - t] = 0
        print("Player %d is sent home." % (2 - t))
    if d == 6 and board[t] < 20:
        print("Throw once more.")
        continue
    t = 1 - t
print("Player %d wins the race." % (t + 1))
