// Fault: a bet of all the chips is refused (>= in place of >).
import java.util.Scanner;

public class Main {
    static int die() { return (int) (Math.random() * 6) + 1; }

    public static void main(String[] args) {
        Scanner kb = new Scanner(System.in);
        int chips = 20;
        System.out.println("Chuck-A-Luck Simulator");
        System.out.println("Current chips: " + chips);
        while (true) {
            int guess, bet;
            do { System.out.print("Enter a guess: "); guess = kb.nextInt(); } while (guess < 1 || guess > 6);
            do { System.out.print("Enter a bet: "); bet = kb.nextInt(); } while (bet <= 0 || bet >= chips);
            int k = 0;
            for (int i = 1; i <= 3; i++) {
                int d = die();
                System.out.println("Roll #" + i + " = " + d);
                if (d == guess) k++;
            }
            if (k > 0) { System.out.println("Congratulations, you earned " + k * bet); chips += k * bet; }
            else { System.out.println("Unlucky, you lost " + bet); chips -= bet; }
            System.out.println("Current chips: " + chips);
            if (chips == 0) break;
            System.out.print("Try again? (y/n) ");
            if (!kb.next().equals("y")) break;
        }
        System.out.println("Game over, thank you for playing.");
    }
}
