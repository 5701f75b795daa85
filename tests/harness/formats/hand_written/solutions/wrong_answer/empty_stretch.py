# Lets the stretch be empty, so it answers 0 when every day is a loss.
input()
best = ending_today = 0
for profit in map(int, input().split()):
    ending_today = max(ending_today + profit, 0)
    best = max(best, ending_today)
print(best)
