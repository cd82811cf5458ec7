// Runs a LeetCode 130 solution on the board that comes on standard input.
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.StringJoiner;

public class Driver {
    public static void main(String[] args) {
        List<char[]> rows = new ArrayList<>();
        for (String row : new Scanner(System.in).nextLine().split("]")) {
            rows.add(row.replaceAll("[^XO]", "").toCharArray());
        }
        char[][] board = rows.toArray(new char[0][]);

        new Solution().solve(board);

        StringJoiner json = new StringJoiner(",", "[", "]");
        for (char[] row : board) {
            json.add("[\"" + String.join("\",\"", new String(row).split("")) + "\"]");
        }
        System.out.println(json);
    }
}
