import java.util.*;

class Cage {
    private final Random rng = new Random();
    private final int[] faces = new int[3];
    void spin() { for (int i = 0; i < 3; i++) faces[i] = rng.nextInt(6) + 1; }
    int count(int n) { int c = 0; for (int f : faces) if (f == n) c++; return c; }
    public String toString() { return faces[0] + "-" + faces[1] + "-" + faces[2]; }
}

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Cage cage = new Cage();
        int chips = 20;
        System.out.println("Welcome! Three dice, one guess. You hold " + chips + " chips.");
        boolean playing = true;
        while (playing) {
            System.out.println("Which number do you back?");
            int n = in.nextInt();
            while (n < 1 || n > 6) { System.out.println("Please enter 1-6."); n = in.nextInt(); }
            System.out.println("How many chips on " + n + "?");
            int bet = in.nextInt();
            while (bet < 1 || bet > chips) { System.out.println("You cannot bet that. Try again."); bet = in.nextInt(); }
            cage.spin();
            System.out.println("The cage shows " + cage);
            int c = cage.count(n);
            if (c == 0) { chips -= bet; System.out.println("Your " + n + " did not come up. You lose " + bet + "."); }
            else { chips += c * bet; System.out.println("Your " + n + " came up " + c + " time(s). You gain " + c * bet + "."); }
            if (chips == 0) { System.out.println("You have no chips left."); playing = false; }
            else {
                System.out.println("You hold " + chips + " chips. Go again? (y/n)");
                playing = in.next().equalsIgnoreCase("y");
            }
        }
        System.out.println("That's the end of the game.");
    }
}
