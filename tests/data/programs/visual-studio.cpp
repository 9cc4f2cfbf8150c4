// Right turns of Gutsy, written for Visual Studio. It prints no statistics.
#include "stdafx.h"
#include <conio.h>
#include <stdlib.h>

void main() {
    int count, games, risks[10];
    char names[10][20];
    srand((unsigned)time(NULL));
    do {
        printf_s("Please type in the number of players: ");
        scanf_s("%d", &count);
    } while (count < 1);
    printf_s("Please type in the number of games: ");
    scanf_s("%d", &games);
    for (int seat = 0; seat < count; seat++) {
        printf_s("Player %d:\nName: ", seat + 1);
        fflush(stdin);
        gets_s(names[seat]);
        _strupr_s(names[seat]);
        printf_s("Minimum number to stop in a turn: ");
        scanf_s("%d", &risks[seat]);
    }
    system("cls");
    for (int game = 1; game <= games; game++) {
        int totals[10] = {0};
        printf_s("Game %d\n", game);
        for (int seat = 0;; seat = (seat + 1) % count) {
            int sum = 0, throws = 0, face;
            printf_s("%s's turn:", names[seat]);
            do {
                printf_s(" %d", face = 1 + rand() % 6);
                sum = face == 1 ? 0 : sum + face;
                throws++;
            } while (face != 1 && sum < risks[seat]);
            printf_s(" =%d. Accumulated total=%d. Throws=%d\n", sum, totals[seat] += sum, throws);
            if (totals[seat] >= 101) {
                printf_s("%s wins!\n", names[seat]);
                break;
            }
        }
    }
    system("pause");
    _getch();
    return;
}
