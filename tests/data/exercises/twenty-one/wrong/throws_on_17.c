/* Fault: the computer throws again on 17 (<= in place of <). */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main()
{
    int player = 0, cpu = 0, x;
    char ch;
    srand(time(0));
    printf("Game of 21. Good luck!\n");
    for (;;) {
        x = rand() % 6 + 1;
        player = player + x;
        printf("Your dice is %d, points so far %d\n", x, player);
        if (player > 21) { printf("Busted, CPU won.\n"); return 0; }
        printf("More (y/n)? ");
        scanf(" %c", &ch);
        if (ch == 'n') break;
    }
    while (cpu <= 17) {
        x = rand() % 6 + 1;
        cpu = cpu + x;
        printf("CPU dice is %d, points so far %d\n", x, cpu);
    }
    printf("You %d : CPU %d\n", player, cpu);
    if (cpu > 21) printf("CPU busted, you won.\n");
    else if (player > cpu) printf("You won.\n");
    else if (player < cpu) printf("CPU won.\n");
    else printf("Nobody won, it's a draw.\n");
    return 0;
}
