"""Checks the shape of arena/src that docs/architecture.md describes, from the paths that each file names."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

# A module may use only those before it.
LAYERS = [
    "text", "linux", "games", "runtimes", "worker", "entries", "engine", "tournament", "analysis", "store",
    "classroom", "project", "maze", "report", "actions", "web", "cli",
]
# A pattern, what it stands for, and the only places that may have it.
CONFINED = [
    (r"\b\w+: (\w+::)*Game\b|\bimpl Game\b", "a game's type", ("games", "engine/referee")),
    (r"\.ctime(_nsec)?\(|\.uid\(\)|\buzers::|\bgete?uid\(", "a uid or a ctime", ("classroom/submission", "linux")),
    (r'"\.?so"|\}\.so"|\blibloading\b|\bobject::', "what a .so is", ("runtimes",)),
    (r"\be?println!|\banstream\b", "printing", ("cli", "worker/child")),
    (r"\bclap::", "the command line", ("cli", "classroom/settings")),
]
NOT_CODE = re.compile(r"""//[^\n]*|r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)
USE = re.compile(r"\buse\s+([^;]+);")


def expand(tree: str) -> Iterator[tuple[str, Module]]:
    """Each name that a `use` brings in, with its path."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        items = [group[1] + item.strip() for item in group[2].split(",") if item.strip()]
        tree = tree.replace(group[0], ",".join(items))
    for item in tree.split(","):
        path, _, alias = item.strip().partition(" as ")
        parts = tuple(path.removesuffix("::self").split("::"))
        yield alias or parts[-1], parts


class Crate:
    def __init__(self, folder: Path) -> None:
        self.texts: dict[Module, str] = {}
        for file in sorted(folder.rglob("*.rs")):
            parts = file.relative_to(folder).with_suffix("").parts
            if not {"starter", "bin", "main", "tests"} & set(parts):
                module = parts[:-1] if parts[-1] in ("mod", "lib") else parts
                self.texts[module] = re.split(r"#\[cfg\(test\)\]\nmod tests \{", file.read_text())[0]
        self.code = {module: NOT_CODE.sub("", text) for module, text in self.texts.items()}
        self.imports = {
            module: dict(pair for tree in USE.findall(code) for pair in expand(tree))
            for module, code in self.code.items()
        }

    def definer(self, module: Module, path: Module) -> Module | None:
        """The file that defines what `path` names inside `module`, or None if it is another crate's."""
        if not path or path[0] == "*":
            return module
        name, rest = path[0], path[1:]
        if name in ("crate", "super", "self"):
            return self.definer({"crate": (), "super": module[:-1], "self": module}[name], rest)
        if (*module, name) in self.code:
            return self.definer((*module, name), rest)
        if re.search(rf"\b(struct|enum|trait|type|fn|const|static|macro_rules!) {name}\b", self.code[module]):
            return module
        if name in self.imports[module] and self.imports[module][name] != (name,):
            imported = self.imports[module][name]
            is_ours = imported[0] in ("crate", "super", "self") or (*module, imported[0]) in self.code
            return self.definer(module, imported + rest) if is_ours else None
        return ("compat",) if "compat" in self.code[module] and module else None

    def used_by(self, module: Module) -> set[Module]:
        """The files whose items `module` names, apart from those that it only re-exports."""
        code = re.sub(r"\bpub(\([\w: ]+\))? use\s+[^;]+;", "", self.code[module])
        paths = [path for tree in USE.findall(code) for _, path in expand(tree)]
        code = USE.sub("", code)
        # A name that is imported and never used is there for the module's children.
        paths = [path for path in paths if any(
            known == path and (name in ("*", "_") or re.search(rf"\b{name}\b", code) or path[-1][0].isupper())
            for name, known in self.imports[module].items()
        )]
        paths += [tuple(path.split("::")) for path in re.findall(r"(?<![\w:])\w+(?:::\w+)+", code)]
        starts = {"crate", "super", "self", *self.imports[module], *(m[-1] for m in self.code if m and m[:-1] == module)}
        found = (self.definer(module, path) for path in paths if path[0] in starts)
        return {other for other in found if other and other != module}


def problems(crate: Crate) -> Iterator[str]:
    modules = [module for module in crate.code if module and module[0] != "compat"]
    used = {module: crate.used_by(module) for module in modules}
    for module in modules:
        name = "/".join(module)
        if not crate.texts[module].startswith("//!"):
            yield f"{name} doesn't open with a comment that says what it is for"
        for other in sorted(used[module]):
            if other[0] == "compat":
                yield f"{name} uses compat, which is only for programs written against 1.0"
            elif LAYERS.index(other[0]) > LAYERS.index(module[0]):
                yield f"{name} uses {'/'.join(other)}, which is in a later layer"
            elif module < other and module in used[other]:
                yield f"{name} and {'/'.join(other)} import each other"
        uncommented = re.sub(r"(?m)^\s*//.*", "", crate.texts[module])
        for pattern, what, places in CONFINED:
            if re.search(pattern, uncommented) and not name.startswith(places):
                yield f"{name} deals with {what}, which belongs in {' or '.join(places)}"


def main() -> int:
    found = list(problems(Crate(Path(__file__).parents[1] / "src")))
    print("\n".join(found) or "arena/src has the shape that docs/architecture.md describes.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
