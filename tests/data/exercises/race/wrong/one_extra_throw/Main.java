// Fault: a 6 on the extra throw gives no further throw (if in place of while).
public class Main {
    static int[] place = {0, 0};

    static int move(int p) {
        int roll = (int) (Math.random() * 6) + 1;
        place[p] += roll;
        System.out.println("Player " + (p + 1) + " rolled " + roll + " and is on space " + place[p] + ".");
        if (place[p] == place[1 - p]) {
            place[1 - p] = 0;
            System.out.println("Player " + (2 - p) + " must start over!");
        }
        return roll;
    }

    public static void main(String[] args) {
        int p = (int) (Math.random() * 2);
        System.out.println("Let the race begin! Player " + (p + 1) + " leads off.");
        while (true) {
            if (move(p) == 6 && place[p] < 20) {
                System.out.println("A six means a second roll.");
                move(p);
            }
            if (place[p] >= 20) break;
            p = 1 - p;
        }
        System.out.println("Player " + (p + 1) + " crossed the finish line and wins!");
    }
}
