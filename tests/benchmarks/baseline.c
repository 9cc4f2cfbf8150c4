/* Gutsy as a plain C loop: what the shell's speed is measured against.
 *
 * Usage: baseline final|turns GAMES RISK...
 * It keeps the same counts as the shell and prints them in the same layout.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GOAL = 101, MAX_PLAYERS = 100 };

typedef struct {
    long long games, faces[7], winner_throws;
    long long wins[MAX_PLAYERS], throws[MAX_PLAYERS], reached[MAX_PLAYERS];
} Counts;

static int players, risks[MAX_PLAYERS];

static void print_figures(const Counts *counts) {
    long long throws = 0;
    for (int face = 1; face <= 6; face++) throws += counts->faces[face];
    for (int face = 1; face <= 6; face++)
        printf("P(%d): %.4f\n", face, (double)counts->faces[face] / throws);
    for (int seat = 0; seat < players; seat++) {
        printf("P%d - A(%d) = ", seat + 1, risks[seat]);
        if (counts->reached[seat])
            printf("%.4f\n", (double)counts->throws[seat] / counts->reached[seat]);
        else
            puts("n/a");
    }
    printf("A(%d) = %.4f\n", GOAL, (double)counts->winner_throws / counts->games);
}

static void print_wins(const Counts *counts) {
    puts("\nFinal Table\nPlayer  Risk Factor  Times Won");
    for (int seat = 0; seat < players; seat++)
        printf("P%-5d  %11d  %9lld\n", seat + 1, risks[seat], counts->wins[seat]);
}

/* Plays one game into `game`, and returns the winner's seat. */
static int play(Counts *game, int show) {
    int totals[MAX_PLAYERS];
    memset(game->faces, 0, sizeof game->faces);
    for (int seat = 0; seat < players; seat++)
        totals[seat] = game->throws[seat] = game->reached[seat] = 0;
    for (int seat = 0;; seat = seat + 1 == players ? 0 : seat + 1) {
        int points = 0, throws = 0, face;
        if (show) printf("P%d's turn: ", seat + 1);
        do {
            face = rand() % 6 + 1;
            if (show) printf("%d ", face);
            game->faces[face]++;
            throws++;
            points = face == 1 ? 0 : points + face;
        } while (face != 1 && points < risks[seat]);
        totals[seat] += points;
        game->throws[seat] += throws;
        game->reached[seat] += points > 0;
        if (show) printf("=%d. Accumulated total=%d. Throws=%d\n", points, totals[seat], throws);
        if (totals[seat] >= GOAL) return seat;
    }
}

int main(int argc, char **argv) {
    static Counts all, game = {.games = 1};
    if (argc < 4 || argc > 3 + MAX_PLAYERS) return 2;
    int show = strcmp(argv[1], "turns") == 0;
    long long games = atoll(argv[2]);
    for (; players < argc - 3; players++) risks[players] = atoi(argv[3 + players]);

    if (show) puts("***** GAME STARTING *****");
    while (all.games < games) {
        all.games++;
        if (show) printf("\nGame %lld\n", all.games);
        int winner = play(&game, show);
        all.wins[winner]++;
        all.winner_throws += game.winner_throws = game.throws[winner];
        for (int face = 1; face <= 6; face++) all.faces[face] += game.faces[face];
        for (int seat = 0; seat < players; seat++) {
            all.throws[seat] += game.throws[seat];
            all.reached[seat] += game.reached[seat];
        }
        if (show) {
            printf("\n***** Winner: P%d *****\nGame %lld - Statistics\n", winner + 1, all.games);
            print_figures(&game);
            print_wins(&all);
        }
    }
    print_wins(&all);
    printf("\nFinal Statistics for %lld Games\n", all.games);
    print_figures(&all);
    return 0;
}
