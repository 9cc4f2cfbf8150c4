#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define LIMIT 21
#define STAND 17

int main(void)
{
    int p = 0, c = 0, d, throws = 0;
    char ans = 'y';
    srand(time(NULL));
    printf("===== TWENTY-ONE =====\n");
    while (ans == 'y' || ans == 'Y') {
        d = rand() % 6 + 1;
        p += d;
        throws++;
        printf("Die: %d\tSum: %d\n", d, p);
        if (p > LIMIT) break;
        printf("Continue? (y/n): ");
        scanf(" %c", &ans);
    }
    if (p <= LIMIT) {
        printf("-- computer --\n");
        while (c < STAND) {
            d = rand() % 6 + 1;
            c += d;
            throws++;
            printf("Die: %d\tSum: %d\n", d, c);
        }
    }
    printf("\nPLAYER   %2d\nCOMPUTER %2d\n", p, c);
    if (p > LIMIT) printf("Player bust. COMPUTER WINS\n");
    else if (c > LIMIT) printf("Computer bust. PLAYER WINS\n");
    else if (p > c) printf("PLAYER WINS\n");
    else if (c > p) printf("COMPUTER WINS\n");
    else printf("DRAW\n");
    printf("(%d dice thrown)\n", throws);
    return 0;
}
