// A right program. The file is not named after its class, as after an upload.
import java.util.*;

public class Yahtzee {
    public static void main(String[] args) {
        Random random = new Random();
        Scanner keyboard = new Scanner(System.in);
        int[] dice = new int[5];
        String answer = "abcde";
        System.out.println("WELCOME TO Yahtzee!");
        for (int roll = 1; roll <= 3; roll++) {
            while (roll > 1) {
                System.out.print("Which to roll again? ");
                answer = keyboard.nextLine();
                if (answer.matches("[a-e]*")) break;
                System.out.println("Please use only a to e.");
            }
            int[] counts = new int[7];
            System.out.println("Dice:");
            for (int i = 0; i < 5; i++) {
                if (answer.indexOf('a' + i) >= 0) dice[i] = 1 + random.nextInt(6);
                counts[dice[i]]++;
                System.out.printf("  (%c) %d%n", 'a' + i, dice[i]);
            }
            Arrays.sort(counts);
            int most = counts[6], next = counts[5];
            System.out.println(most == 5 ? "Yahtzee!" : most == 4 ? "Four of a kind."
                : most == 3 ? (next == 2 ? "Full house." : "Three of a kind.")
                : most == 2 ? (next == 2 ? "Two pair." : "One pair.") : "Nothing!");
        }
        System.out.println("GAME OVER");
    }
}
