// Pig against a computer, with <random> and a Die that throws once when it is made.
#include <iostream>
#include <random>
#include <string>
using namespace std;

class Die {
    mt19937 engine{random_device{}()};
    uniform_int_distribution<int> faces{1, 6};

public:
    int face;
    Die() { roll(); }
    int roll() { return face = faces(engine); }
};

int playTurn(const string &player, Die &die) {
    for (int turn = 0;; turn += die.face) {
        string answer = turn < 20 ? "r" : "h";
        if (player == "You") {
            cout << "Roll or hold? (r/h)" << endl << "> ";
            cin >> answer;
        }
        if (answer != "r") {
            cout << player << " banked " << turn << "." << endl;
            return turn;
        }
        if (die.roll() == 1) {
            cout << player << " rolled 1 and lost the turn!" << endl;
            return 0;
        }
        cout << player << " rolled " << die.face << " (turn total " << turn + die.face << ")" << endl;
    }
}

int main() {
    Die die;
    int you = 0, computer = 0;
    cout << "Pig: the first to 100 wins." << endl;
    for (bool yours = true; you < 100 && computer < 100; yours = !yours) {
        (yours ? you : computer) += playTurn(yours ? "You" : "Computer", die);
        cout << "Score: you " << you << ", computer " << computer << endl;
    }
    cout << (you > computer ? "You" : "Computer") << " won!" << endl;
}
