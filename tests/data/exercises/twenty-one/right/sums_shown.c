#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void throw_die(const char *name, int *sum)
{
    int face = 1 + rand() % 6;
    printf("%s threw %d: %d + %d = %d\n", name, face, *sum, face, *sum + face);
    *sum += face;
}

int main(void)
{
    int you = 0, house = 0;
    char buf[16];
    srand(time(NULL));
    do {
        throw_die("You", &you);
        if (you > 21) {
            printf("Bust with %d! The house wins.\n", you);
            return 0;
        }
        printf("Go on? ");
    } while (scanf("%15s", buf) == 1 && buf[0] == 'y');
    do throw_die("House", &house); while (house < 17);
    if (house > 21) {
        printf("House is bust with %d! You win.\n", house);
        return 0;
    }
    printf("Your %d against the house's %d. ", you, house);
    if (you == house) puts("A draw.");
    else if (you > house) printf("You win by %d.\n", you - house);
    else printf("The house wins by %d.\n", house - you);
    return 0;
}
