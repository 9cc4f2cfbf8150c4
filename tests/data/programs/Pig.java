// Pig against a computer, which pauses before each of its throws.
import java.util.Scanner;

public class Pig {
    static Scanner keyboard = new Scanner(System.in);

    static int die() {
        return (int) (Math.random() * 6) + 1;
    }

    static int playTurn(String player) throws InterruptedException {
        int turn = 0;
        while (true) {
            if (player.equals("You")) {
                System.out.print("Roll or hold? [r/h] ");
                if (!keyboard.nextLine().equals("r")) break;
            } else {
                if (turn >= 20) break;
                Thread.sleep(1000);
            }
            int face = die();
            if (face == 1) {
                System.out.println(player + " rolled 1 and lost the turn.");
                return 0;
            }
            turn += face;
            System.out.println(player + " rolled " + face + ". Turn total: " + turn + ".");
        }
        System.out.println(player + " banked " + turn + ".");
        return turn;
    }

    public static void main(String[] args) throws InterruptedException {
        String[] names = {"You", "Computer"};
        int[] totals = {0, 0};
        int player = 1;
        System.out.println("Pig: the first to 100 wins.");
        while (totals[player] < 100) {
            player = 1 - player;
            totals[player] += playTurn(names[player]);
            System.out.println("Score: you " + totals[0] + ", computer " + totals[1]);
        }
        System.out.println(names[player] + " won!");
    }
}
