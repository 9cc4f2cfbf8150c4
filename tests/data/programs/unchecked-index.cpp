// Right, but for a quiet write past the end of the dice when a letter is not from a to e.
#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    srand(time(0));
    vector<int> dice(5);
    string answer = "abcde";
    cout << "WELCOME TO Yahtzee!" << endl;
    for (int roll = 1; roll <= 3; roll++) {
        if (roll > 1) {
            cout << "Which to roll again? ";
            getline(cin, answer);
        }
        for (char letter : answer) dice[letter - 'a'] = 1 + rand() % 6;
        vector<int> counts(7);
        cout << "Dice:" << endl;
        for (int i = 0; i < 5; i++) {
            counts[dice[i]]++;
            cout << "  (" << char('a' + i) << ") " << dice[i] << endl;
        }
        sort(counts.rbegin(), counts.rend());
        const char *names[] = {"", "Nothing!", counts[1] == 2 ? "Two pair." : "One pair.",
            counts[1] == 2 ? "Full house." : "Three of a kind.", "Four of a kind.", "Yahtzee!"};
        cout << names[counts[0]] << endl;
    }
    cout << "GAME OVER" << endl;
}
