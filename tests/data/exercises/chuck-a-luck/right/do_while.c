#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int chips = 20, pick, bet, hits, i;
    char more = 'n';
    srand(time(NULL));
    printf("CHUCK-A-LUCK\nYou begin with %d chips.\n", chips);
    do {
        do {
            printf("Enter your number (1 to 6): ");
            scanf("%d", &pick);
        } while (pick < 1 || pick > 6);
        do {
            printf("Enter your bet (1 to %d): ", chips);
            scanf("%d", &bet);
        } while (bet < 1 || bet > chips);
        hits = 0;
        printf("Dice:");
        for (i = 0; i < 3; i++) {
            int d = rand() % 6 + 1;
            printf(" %d", d);
            if (d == pick) hits++;
        }
        if (hits > 0) {
            chips += hits * bet;
            printf("\nYou won %d chips and now have %d.\n", hits * bet, chips);
        } else {
            chips -= bet;
            printf("\nYou lost %d chips and now have %d.\n", bet, chips);
        }
        if (chips == 0) break;
        printf("Play again (y/n)? ");
        scanf(" %c", &more);
    } while (more == 'y');
    printf("GAME OVER. Final chips: %d\n", chips);
    return 0;
}
