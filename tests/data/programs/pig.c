/* Pig against a computer, with its own spacing and punctuation. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int wants_to_roll(int player, int turn) {
    char answer = 'h';
    if (player == 1) return turn < 20;
    printf("\nRoll or hold (r/h): ");
    scanf(" %c", &answer);
    return answer == 'r';
}

int main(void) {
    const char *names[] = {"YOU", "COMPUTER"};
    int totals[] = {0, 0};
    srand(time(NULL));
    puts("*** PIG - the first to 100 wins ***");
    for (int player = 0;; player = !player) {
        int turn = 0, face = 0;
        while (face != 1 && wants_to_roll(player, turn)) {
            face = rand() % 6 + 1;
            turn = face == 1 ? 0 : turn + face;
            if (face == 1) printf("%s rolled 1, and lost the turn\n", names[player]);
            else printf("%s rolled %d\n  turn total = %d\n", names[player], face, turn);
        }
        if (face != 1) printf("%s banked %d\n", names[player], turn);
        totals[player] += turn;
        printf("Score\n  You: %d\n  Computer: %d\n", totals[0], totals[1]);
        if (totals[player] >= 100) {
            printf("%s won\n", names[player]);
            return 0;
        }
    }
}
