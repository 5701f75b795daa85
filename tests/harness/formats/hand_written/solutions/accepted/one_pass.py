input()
first, *others = map(int, input().split())
best = ending_today = first
for profit in others:
    ending_today = max(ending_today, 0) + profit
    best = max(best, ending_today)
print(best)
