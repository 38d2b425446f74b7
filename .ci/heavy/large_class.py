"""Writes 100 tests, and 1,000 folders of outputs with seeded mistakes, into a folder."""

import random
import subprocess
import sys
from pathlib import Path

MARKUP = "<img src=x onerror=document.title='run'>"


def maze(rng: random.Random) -> str:
    cells = rng.choices(".#", weights=[6, 1], k=400)
    for at, piece in zip(rng.sample(range(400), 3), "SBT"):
        cells[at] = piece
    return "20 20\n" + "".join("".join(cells[at : at + 20]) + "\n" for at in range(0, 400, 20))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def main(root: Path) -> None:
    rng = random.Random(1)
    answers = []
    for test in range(100):
        path = root / f"tests/{test}.in"
        write(path, maze(rng) + maze(rng) + "0 0\n")
        answers.append(subprocess.check_output(["sokojudge", "run", path], text=True))

    for student in range(1000):
        name = MARKUP if student == 0 else f"student-{student}"
        skill = rng.betavariate(4, 1.2)
        for test, answer in enumerate(answers):
            if student == 0:
                answer = "</script>" + MARKUP
            elif rng.random() * (0.5 + test / 100) > skill:
                answer = answer.replace(rng.choice("nsweNSWE"), rng.choice("nswe"), 1)
            write(root / "class" / name / f"{test}.out", answer)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
