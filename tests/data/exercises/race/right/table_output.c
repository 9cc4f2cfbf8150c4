#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int pos[2] = {0, 0}, who, die;
    srand(time(NULL));
    who = rand() % 2;
    printf("Player %d will start.\n\nPlayer  Die  Square\n------  ---  ------\n", who + 1);
    while (1) {
        die = rand() % 6 + 1;
        pos[who] += die;
        printf("%6d  %3d  %6d", who + 1, die, pos[who]);
        if (pos[who] >= 20) break;
        if (pos[who] == pos[!who]) {
            pos[!who] = 0;
            printf("  player %d sent back", !who + 1);
        }
        if (die == 6) printf("  throws again");
        else who = !who;
        printf("\n");
    }
    printf("\n\nPlayer %d won the race!\n", who + 1);
    return 0;
}
