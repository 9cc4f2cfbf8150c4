// Fault: the computer still takes its turn after the player is bust.
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int playerSum = 0, computerSum = 0;
        String answer = "y";
        System.out.println("--- Your turn ---");
        while (answer.equals("y")) {
            int die = (int) (Math.random() * 6 + 1);
            playerSum += die;
            System.out.println("The die shows " + die + ". You are at " + playerSum + ".");
            if (playerSum > 21) {
                System.out.println("That is a bust!");
                break;
            }
            System.out.print("Keep going? ");
            answer = input.next();
        }
        System.out.println("--- Computer's turn ---");
        while (computerSum < 17) {
            int die = (int) (Math.random() * 6 + 1);
            computerSum += die;
            System.out.println("The die shows " + die + ". Computer is at " + computerSum + ".");
        }
        if (computerSum > 21) System.out.println("That is a bust!");
        System.out.println("Final score " + playerSum + " vs " + computerSum);
        if (playerSum > 21) System.out.println("Computer wins the game.");
        else if (computerSum > 21 || playerSum > computerSum) System.out.println("You win the game.");
        else if (playerSum == computerSum) System.out.println("The game is a draw.");
        else System.out.println("Computer wins the game.");
    }
}
