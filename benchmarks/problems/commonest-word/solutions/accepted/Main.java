import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        in.readLine();
        List<String> words = Arrays.asList(in.readLine().toLowerCase().split(" "));
        Map<String, Integer> counts = new HashMap<>();
        for (String word : words) counts.put(word, counts.getOrDefault(word, 0) + 1);
        String best = words.get(0);
        for (String word : words) {
            boolean tied = counts.get(word).equals(counts.get(best));
            if (counts.get(word) > counts.get(best) || tied && word.compareTo(best) < 0) best = word;
        }
        System.out.println(best + " " + counts.get(best));
    }
}
