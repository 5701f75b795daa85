format: 1
solution: solutions/accepted/knapsack.cpp
faults:
  - name: items-reused
    hint: Going up through the capacities takes an item many times.
    edits:
      - {find: "int c = capacity; c >= items[i].weight; c--", replace: "int c = items[i].weight; c <= capacity; c++"}
    witness: "1 5\n1 1\n"
  - name: exact-fit-missed
    hint: The items may fill the knapsack exactly.
    edits:
      - {find: "c >= items[i].weight", replace: "c > items[i].weight"}
    witness: "1 2\n2 3\n"
  - name: table-in-32-bits
    hint: The total value can reach 1e11.
    edits:
      - {find: "long long best[", replace: "int best["}
    witness: "3 3\n1 1000000000\n1 1000000000\n1 1000000000\n"
  - name: greedy-by-ratio
    hint: The best value per weight is not always the best choice.
    edits:
      - find: "long long answer = best[capacity];"
        replace: |-
          std::sort(items, items + n, [](Item a, Item b) { return a.value * b.weight > b.value * a.weight; });
              long long answer = 0;
              for (int i = 0; i < n; i++)
                  if (items[i].weight <= capacity) capacity -= items[i].weight, answer += items[i].value;
    witness: "2 2\n1 5\n2 7\n"
  - name: last-item-missed
    hint: Items are numbered from 0 to n - 1.
    edits:
      - {find: "i < n; i++)\n", replace: "i < n - 1; i++)\n"}
    witness: "1 2\n2 3\n"
