import java.util.Random;

class Die {
    private final Random r = new Random();
    private int top = 1;
    void roll() { top = r.nextInt(6) + 1; }
    int getTop() { return top; }
}

class Coin {
    int flip() { return new Random().nextInt(2); }
}

public class Main {
    static final int FINISH = 20;

    public static void main(String[] args) {
        System.out.println("Welcome to the 2-player race!");
        Die die = new Die();
        int[] squares = new int[2];
        int current = new Coin().flip();
        System.out.printf("Coin toss: Player %d moves first.%n", current + 1);
        while (true) {
            int opponent = (current + 1) % 2;
            die.roll();
            squares[current] += die.getTop();
            System.out.printf("Player %d advances to square %d with a roll of %d.%n", current + 1, squares[current], die.getTop());
            if (squares[current] >= FINISH) break;
            if (squares[current] == squares[opponent]) {
                squares[opponent] = 0;
                System.out.printf("Player %d is bumped back to the start.%n", opponent + 1);
            }
            if (die.getTop() == 6) System.out.println("That earns an extra roll.");
            else current = opponent;
        }
        System.out.printf("Congratulations Player %d, you win!%n", current + 1);
    }
}
