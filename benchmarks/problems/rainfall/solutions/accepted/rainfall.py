readings = []
while (reading := int(input())) != -999:
    if reading >= 0:
        readings.append(reading)
longest = run = 0
for reading in readings:
    run = run + 1 if reading == 0 else 0
    longest = max(longest, run)
if readings:
    print(sum(readings) // len(readings), max(readings), longest)
else:
    print("NO DATA")
