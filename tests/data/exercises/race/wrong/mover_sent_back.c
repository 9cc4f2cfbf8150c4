/* Fault: the player who lands is sent back, not the one landed on. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main()
{
    int sq[3] = {0}, pl, dice;
    srand(time(NULL));
    pl = 1 + rand() % 2;
    printf("RACE GAME\nToss won by player %d, who starts\n", pl);
    for (;;) {
        dice = 1 + rand() % 6;
        sq[pl] = sq[pl] + dice;
        printf("player %d: dice=%d square=%d\n", pl, dice, sq[pl]);
        if (sq[pl] >= 20) {
            printf("player %d finishes and wins\n", pl);
            return 0;
        }
        if (sq[1] == sq[2]) {
            sq[pl] = 0;
            printf("same square! player %d back to 0\n", pl);
        }
        if (dice == 6) printf("free throw\n");
        else pl = (pl == 1) ? 2 : 1;
    }
}
