"""Fails if the crate's top modules, or the problems' folders, import each other in a circle."""

import graphlib
import re
import sys
from pathlib import Path

# What `problem` passes on from its lower parts, with the part that has it.
PASSED_ON = {
    name: part
    for part, names in re.findall(r"pub use (interface|bookmark)::\{([^}]*)\}", Path("src/problem/mod.rs").read_text())
    for name in re.findall(r"\w+", names)
}


def unit(path: list[str]) -> str:
    """The part of the crate that a path of modules lies in. The list of problems is one part."""
    if path[0] != "problem":
        return path[0]
    path = [PASSED_ON.get(name, name) for name in path]
    is_own_part = len(path) > 1 and (path[1] in ("interface", "bookmark") or Path("src/problem", path[1]).is_dir())
    return "::".join(path[:2]) if is_own_part else "problem"


def imports(file: Path) -> set[str]:
    code = re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]\nmod tests {")[0])
    paths = re.findall(r"(?<!\$)\bcrate::([a-z_]\w*)(?:::(\w+))?", code)
    for group in re.findall(r"\bcrate::problem::\{([^}]*)\}", code):
        paths += [("problem", name) for name in re.findall(r"(?:^|,)\s*(\w+)", group)]
    if file.name == "mod.rs" and file.parent.parent.name == "problem":
        paths += [("problem", name) for name in re.findall(r"\bsuper::(\w+)", code)]
    return {unit(list(path)) for path in paths}


def main() -> None:
    graph: dict[str, set[str]] = {}
    for file in Path("src").rglob("*.rs"):
        path = list(file.with_suffix("").parts[1:])
        if not {"tests", "testing"} & set(path):
            graph.setdefault(unit(path), set()).update(imports(file) - {unit(path)})
    graph["problem"] |= {name for name in graph if name.startswith("problem::")}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        sys.exit("These modules import each other in a circle: " + " <- ".join(error.args[1]))


main()
