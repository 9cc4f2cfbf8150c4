#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void turn(int id, int *mine, int *theirs)
{
    int r;
    do {
        r = rand() % 6 + 1;
        *mine += r;
        printf("Player %d rolls %d and lands on %d.\n", id, r, *mine);
        if (r == 6 && *mine < 20) printf("Lucky six, player %d gets another go.\n", id);
        if (*mine == *theirs) {
            *theirs = 0;
            printf("Ouch! Back to 0 for player %d.\n", id == 1 ? 2 : 1);
        }
    } while (r == 6 && *mine < 20);
}

int main(void)
{
    int one = 0, two = 0;
    srand(time(NULL));
    int id = rand() % 2 + 1;
    printf("Ready, steady, go! Player %d is first.\n", id);
    while (one < 20 && two < 20) {
        if (id == 1) turn(1, &one, &two);
        else turn(2, &two, &one);
        printf("Standings: P1=%d P2=%d\n", one, two);
        id = 3 - id;
    }
    printf("Victory for player %d!\n", one >= 20 ? 1 : 2);
    return 0;
}
