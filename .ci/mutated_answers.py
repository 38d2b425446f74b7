"""Damages right answers, and holds `sokojudge check` to the oracle on each case.

Usage: mutated_answers.py ORACLE INPUT SCRATCH
"""

import collections
import csv
import random
import subprocess
import sys
from pathlib import Path

ORACLE_WORDS = {
    "": "right",
    "illegal-step": "illegal-path",
    "unreadable": "illegal-path",
    "off-target": "misses-target",
    "extra-pushes": "too-many-pushes",
    "extra-moves": "too-many-moves",
    "false-impossible": "solvable-called-impossible",
}
BACK = dict(zip("nsew", "snwe", strict=True))
# After a last push east: one push too far, round the box, and back.
OVERSHOOTS = {"E": "EseenW", "W": "WnwwsE", "N": "NennwS", "S": "SwsseN"}
# From there, round the box again to where the overshoot began.
RETURNS = {"E": "swwn", "W": "nees", "N": "wsse", "S": "ennw"}


def mutate(rng: random.Random, answer: str) -> str:
    if answer == "Impossible.":
        return rng.choice([answer, answer, "n", "E", "sW"])
    at = rng.randrange(len(answer))
    walk = rng.choice("nsew")
    head, letter, tail = answer[:at], answer[at], answer[at + 1 :]
    return rng.choice(
        [
            answer,
            "Impossible.",
            head + letter.swapcase() + tail,
            head + rng.choice("nsewNSEWx") + tail,
            head + tail or "n",
            head + tail[:1] + letter + tail[1:],
            head + walk + BACK[walk] + letter + tail,
            head + OVERSHOOTS.get(letter, "") + RETURNS.get(letter, "") + letter + tail,
            answer + walk,
            answer + OVERSHOOTS[answer[-1]],
        ]
    )


def output_of(command: list[str], stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False).stdout


def mazes_of(text: str) -> list[str]:
    lines, mazes = text.splitlines(keepends=True), []
    while rows := int(lines[0].split()[0]):
        mazes.append("".join(lines[: rows + 1]))
        lines = lines[rows + 1 :]
    return mazes


def main() -> None:
    oracle, input_path, scratch = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    rng = random.Random(1475)
    answers = [mutate(rng, path) for path in output_of(["sokojudge", "run", input_path]).split()[2::3]]
    output = "".join(f"Maze #{number}\n{answer}\n\n" for number, answer in enumerate(answers, 1))
    table = output_of(["sokojudge", "check", input_path, "-", "--to", "csv"], output)
    rows = csv.DictReader(table.splitlines())
    seen: collections.Counter[str] = collections.Counter()
    for maze, answer, row in zip(mazes_of(Path(input_path).read_text()), answers, rows, strict=True):
        (scratch / "answer").write_text(f"Maze #1\n{answer}\n\n")
        expected = output_of([oracle, "check", str(scratch / "answer")], maze + "0 0\n").split("=")[0]
        if ORACLE_WORDS[row["fault"]] != expected:
            sys.exit(f"the oracle says {expected} of {answer} on\n{maze}but check says {row}")
        seen[expected] += 1
    if set(seen) != set(ORACLE_WORDS.values()):
        sys.exit(f"some kind of fault never came up: {seen}")
    print(f"check agrees with the oracle: {dict(seen)}")


if __name__ == "__main__":
    main()
