#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int roll(void) { return 1 + (int)(6.0 * rand() / (RAND_MAX + 1.0)); }

int readInt(const char *what, int max)
{
    char line[64];
    for (;;) {
        printf("%s: ", what);
        if (!fgets(line, sizeof line, stdin)) exit(0);
        int v = atoi(line);
        if (v >= 1 && v <= max) return v;
        puts("Out of range!");
    }
}

int main(void)
{
    int bank = 20, wins = 0, losses = 0;
    char line[64];
    srand((unsigned)time(0));
    printf("Bank = %d\n", bank);
    while (1) {
        int n = readInt("Number", 6);
        int bet = readInt("Bet", bank);
        int a = roll(), b = roll(), c = roll();
        int m = (a == n) + (b == n) + (c == n);
        printf("+---+---+---+\n| %d | %d | %d |\n+---+---+---+\n", a, b, c);
        if (m) { bank += m * bet; wins++; printf("Bank = %d (up by %d)\n", bank, m * bet); }
        else { bank -= bet; losses++; printf("Bank = %d (down by %d)\n", bank, bet); }
        if (bank == 0) break;
        printf("Once more? ");
        if (!fgets(line, sizeof line, stdin) || line[0] != 'y') break;
    }
    printf("The end. Rounds won: %d, rounds lost: %d\n", wins, losses);
    return 0;
}
