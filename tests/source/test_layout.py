"""The rules of docs/architecture.md that the compiler does not keep."""

import graphlib
import re
from pathlib import Path

from tools import ROOT

SOURCE = ROOT / "src"
FILES = {
    path.relative_to(SOURCE): re.sub(r"//.*", "", path.read_text().split("#[cfg(test)]\nmod")[0])
    for path in sorted(SOURCE.rglob("*.rs"))
    if path.parent != SOURCE and path.name != "tests.rs"
}
ITEM = r"(?m)^(?:pub\S* )?(?:const |unsafe )*(?:struct|enum|trait|type|fn|const|static) (\w+)"
IN_MACRO = r"(?m)(?:^    pub struct |^choice! \{\s+)([A-Z]\w+) \{$"
DEFINED = {path: {*re.findall(ITEM, t), *re.findall(IN_MACRO, t)} for path, t in FILES.items()}
INSIDE = {}
for file in FILES:
    for parent in file.parents:
        INSIDE.setdefault(parent, []).append(file)


def test_a_layer_imports_only_from_those_above_it():
    order = re.findall(r"(?m)^(?:pub )?mod (\w+);", (SOURCE / "lib.rs").read_text())
    groups = (SOURCE / "lib.rs").read_text().split("\n\n")
    rank = {name: next(k for k, g in enumerate(groups) if f"mod {name};" in g) for name in order}
    for path, text in FILES.items():
        if path.parts[0] != "bin":
            used = set(re.findall(r"(?<!\$)crate::(\w+)", text)) & rank.keys()
            assert all(rank[layer] <= rank[path.parts[0]] for layer in used), path


def imported(path, text):
    """The files that define what `text` imports."""
    own = path.parent if path.name in ("mod.rs", "main.rs") else path.with_suffix("")
    for start, rest in re.findall(r"(?m)^ *use (crate|(?:super::)*super)::([^;]*);", text):
        top = Path("bin/pcgm" if path.parts[0] == "bin" else ".")
        folder = top if start == "crate" else own.parents[start.count("super") - 1]
        words = re.findall(r"\w+", rest)
        while words and folder / words[0] in INSIDE:
            folder /= words.pop(0)
        for word in words:
            named = folder / f"{word}.rs"
            defining = [other for other in INSIDE.get(folder, []) if word in DEFINED[other]]
            yield from [named] if named in FILES else defining[: len(defining) == 1]


def test_no_files_import_each_other_in_a_circle():
    graph = {path: set(imported(path, text)) - {path} for path, text in FILES.items()}
    assert sum(map(len, graph.values())) > 2 * len(graph)
    graphlib.TopologicalSorter(graph).prepare()
