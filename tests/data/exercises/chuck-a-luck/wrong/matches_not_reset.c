/* Fault: the count of matches is not reset between rounds. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main()
{
    int chips = 20, num, bet, match = 0, dice[3];
    char c = 'y';
    srand(time(NULL));
    printf("*** Chuck a luck ***\nChips available: %d\n", chips);
    while (c == 'y' && chips > 0) {
        printf("Number: ");
        scanf("%d", &num);
        while (num < 1 || num > 6) { printf("Error, number: "); scanf("%d", &num); }
        printf("Bet: ");
        scanf("%d", &bet);
        while (bet < 1 || bet > chips) { printf("Error, bet: "); scanf("%d", &bet); }
        for (int i = 0; i < 3; i++) {
            dice[i] = rand() % 6 + 1;
            if (dice[i] == num) match++;
        }
        printf("Results: %d %d %d\n", dice[0], dice[1], dice[2]);
        if (match == 0) { chips -= bet; printf("Loss of %d\n", bet); }
        else { chips += bet * match; printf("Win of %d\n", bet * match); }
        printf("Chips available: %d\n", chips);
        if (chips > 0) { printf("Replay y/n: "); scanf(" %c", &c); }
    }
    printf("End of game\n");
    return 0;
}
