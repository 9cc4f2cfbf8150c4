import java.util.Random;
import java.util.Scanner;

public class Main {
    static Random random = new Random();

    static int add(String who, int total) {
        int roll = random.nextInt(6) + 1;
        System.out.println(who + " rolled: " + roll);
        System.out.println(who + " total: " + (total + roll) + "/21");
        return total + roll;
    }

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        System.out.println("Try to beat the computer without passing 21.");
        int user = add("User", 0);
        while (user <= 21) {
            System.out.println("Would you like to roll again? (y/n)");
            if (!sc.nextLine().trim().equalsIgnoreCase("y")) break;
            user = add("User", user);
        }
        if (user > 21) {
            System.out.println("You busted. Sorry, you lost.");
            return;
        }
        int comp = 0;
        while (comp < 17) comp = add("Computer", comp);
        if (comp > 21) {
            System.out.println("The computer busted. Congratulations, you won!");
            return;
        }
        System.out.println("User: " + user + " | Computer: " + comp);
        System.out.println(user > comp ? "Congratulations, you won!" : user < comp ? "Sorry, you lost." : "The game is tied.");
    }
}
