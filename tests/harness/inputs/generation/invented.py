"""Random descriptions, for properties that must hold of any. Many are malformed or cannot be met."""

import random


def invented(seed):
    dice, numbers, texts, lines = random.Random(seed), [], [], []
    names = iter(f"{letter}{digit}" for digit in range(9) for letter in "abcdefgh")

    def kind(known):
        roll, earlier = dice.random(), dice.choice(known or ["3"])
        if roll < 0.15:
            return dice.choice(("/[ab]{1,6}/", f"/[a-c]{{{earlier}}}/", "/x|yy|z{2,4}/", f"/[ab]{{1,{earlier}}}c?/"))
        if roll < 0.22:
            return dice.choice(("-2..2 decimals 1", f"0..{earlier} decimals exactly 2"))
        low = dice.choice(("0", "1", "1", "1", "-4", earlier, f"{earlier} + 1"))
        return f"{low}..{dice.choice(('6', '9', '40', '1e9', earlier, earlier, f'2 * {earlier}', f'{earlier} - 1'))}"

    def line(known):
        fields = []
        for _ in range(dice.randint(1, 3)):
            name, text = next(names), kind(known)
            count = dice.choice(("", "", "", "", "[3]", f"[{dice.choice(known or ['2'])}]"))
            fields.append(f"{name}{count}: {text}")
            (texts if "/" in text else numbers).append(name)
            if not count and "/" not in text and "decimals" not in text and "1e9" not in text:
                known.append(name)
        return ", ".join(fields)

    def condition():
        a, b, c = (dice.choice(numbers[-5:] or ["1"]) for _ in range(3))
        s, k, sign = dice.choice(texts or ['"ab"']), dice.randint(0, 12), dice.choice(("<", "<=", "==", "!=", ">="))
        return dice.choice(
            (
                *(f"{a} {sign} {b}", f"{a} + {b} {sign} {k}", f"{a} * {b} {sign} {c}", f"{a} % 3 {sign} 1"),
                *(f"sum({a}) {sign} {k}", f"sum({a} * {b}) <= 60", f"sum({a}) {sign} {b}", f"max({a}) {sign} {b}"),
                *(f"distinct({a})", f"distinct({a}, {b})", f"sorted({a})", f"increasing({a})", f"any({a} {sign} {k})"),
                *(f"simple({a}, {b})", f"acyclic({a}, {b})", f"connected({c}, {a}, {b})", f"tree({c}, {a}, {b})"),
                *(f"count({a}, 1) {sign} 2", f'count({s}, "a") {sign} 2', f"sum(len({s})) {sign} {k}", f"sorted({s})"),
                *(f"distinct({s})", f"{a}[1] {sign} {k}", f"abs({a} - {b}) {sign} 2", f"{a} // {b} {sign} 1"),
                *(f"{a} in (1, 5) or {b} > {c}", f'{s}[1] == "a"', f"len({s}) {sign} {a}", f"min({a}) {sign} {k}"),
            )
        )

    def block(depth, known):
        pad = "  " * depth
        lines.append(pad + line(known))
        for _ in range(dice.randint(0, 2 - depth)):
            roll, count = dice.random(), dice.choice(known or ["2"])
            if roll < 0.65:
                position = next(names)
                word = "tests" if not depth and dice.random() < 0.25 else "repeat"
                counts = (count, count, f"{position} in 1..{count}", '0..5 until "0"')
                lines.append(f"{pad}{word} {(chosen := dice.choice(counts))}:")
                block(depth + 1, known + [position] * (" in " in chosen))
            elif roll < 0.85:
                lines.append(f"{pad}one of:")
                lines.extend(f'{pad}  "{word}", {line(known[:])}' for word in "pq")
            else:
                lines.append(pad + line(known))
        lines.extend(f"{pad}where {condition()}" for _ in range(dice.choice((0, 0, 1, 1, 2))))

    block(0, [])
    return "\n".join(lines)
