"""Compares the public signatures of two versions of a crate, given as rustdoc JSON: signatures.py OLD NEW.

Every path that was public must lead to an item with the same parameter, return and field types, and the
same trait impls. A type is known by the old path that leads to it, so it may move or be renamed behind a
re-export or an alias. Additions are ignored, and so are the names of parameters and of generics.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = Any
# The text for each generic parameter that is in scope, and for `Self`.
Scope = dict[str, str]

# No program on stable Rust can depend on these.
UNSTABLE_TRAITS = {"Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}
PRIVATE = "(private)"
TYPE_KINDS = {"struct", "enum", "union", "trait", "type_alias"}
PATH_PREFIXES = {"function": "value ", "constant": "value ", "static": "value ", "macro": "macro "}


@dataclass(frozen=True)
class Signature:
    text: str
    # What a caller must provide. A later version may ask for less.
    bounds: frozenset[str] = frozenset()

    def serves_callers_of(self, old: "Signature") -> bool:
        return self.text == old.text and self.bounds <= old.bounds

    def __str__(self) -> str:
        return f"{self.text} where {', '.join(sorted(self.bounds))}" if self.bounds else self.text


def tagged(value: Json) -> tuple[str, Json]:
    """The variant and the content of one of rustdoc's enums."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


class Crate:
    """The signatures of a crate. Given the `old` version, it describes only what that one had."""

    def __init__(self, file: Path, old: "Crate | None" = None) -> None:
        document = json.loads(file.read_text())
        self.old = old
        self.items: dict[int, Json] = {int(key): item for key, item in document["index"].items()}
        self.definitions = {int(key): "::".join(found["path"]) for key, found in document["paths"].items()}
        self.signatures: dict[str, Signature] = {}
        self.type_names: dict[int, str] = {}
        # Types that have no public path, but can be reached through a signature.
        self.unnameable: list[int] = []
        self.current_key = ""

        root = document["root"]
        self.paths = dict(self.public_paths(root, self.items[root]["name"], {root}))
        paths = sorted(path for path in self.paths if old is None or path in old.paths)
        for path in paths:
            self.paths[path] = self.behind_alias(self.paths[path], path)
            self.type_names.setdefault(self.paths[path], path)
        for path in paths:
            self.describe(path, self.paths[path])
        for item_id in self.unnameable:
            kind, inner = self.inner(item_id)
            if kind == "trait":
                # Nobody can import or implement it, so all that matters is which types have it.
                self.describe_impls(inner["implementations"])
            else:
                self.describe(self.type_names[item_id], item_id)

    def inner(self, item_id: int) -> tuple[str, Json]:
        return tagged(self.items[item_id]["inner"]) if item_id in self.items else ("foreign", None)

    def exports(self, module: int, seen: frozenset[int] = frozenset()) -> dict[tuple[str, str], int]:
        """A module's public items, by namespace and name. One that a glob brings in gives way to any other."""
        kind, inner = self.inner(module)
        if module in seen or kind not in ("module", "enum"):
            return {}
        globbed: dict[tuple[str, str], int] = {}
        named: dict[tuple[str, str], int] = {}
        shadowing: set[tuple[str, str]] = set()
        for child in inner["items" if kind == "module" else "variants"]:
            child_kind, content = self.inner(child)
            item = self.items[child]
            is_public = item["visibility"] == "public" or child_kind == "variant"
            if child_kind == "use" and content["is_glob"]:
                globbed |= self.exports(content["id"], seen | {module}) if is_public else {}
                continue
            name, target = (content["name"], content["id"]) if child_kind == "use" else (item["name"], child)
            if name is not None:
                key = (PATH_PREFIXES.get(self.inner(target)[0], ""), name)
                shadowing.add(key)
                named |= {key: target} if is_public else {}
        return {key: target for key, target in globbed.items() if key not in shadowing} | named

    def public_paths(self, module: int, path: str, parents: set[int]) -> Iterator[tuple[str, int]]:
        for (prefix, name), target in self.exports(module).items():
            yield f"{prefix}{path}::{name}", target
            if self.inner(target)[0] == "module" and target not in parents:
                yield from self.public_paths(target, f"{path}::{name}", parents | {target})

    def behind_alias(self, item_id: int, path: str) -> int:
        """The type that an alias renames, if the old version had a type of its own at this path."""
        kind, inner = self.inner(item_id)
        if self.old is None or kind != "type_alias" or self.old.inner(self.old.paths[path])[0] == kind:
            return item_id
        target = inner["type"].get("resolved_path")
        return self.behind_alias(target["id"], path) if target else item_id

    def add(self, key: str) -> bool:
        """Begins a signature, unless it is new."""
        self.current_key = key
        return self.old is None or key in self.old.signatures

    def describe(
        self, key: str, item_id: int, outer: Scope | None = None, needs: frozenset[str] = frozenset()
    ) -> None:
        kind, inner = self.inner(item_id)
        if not self.add(key):
            return
        generics = inner.get("generics") if isinstance(inner, dict) else None
        scope, parameters, bounds = self.generics(generics, outer or {})
        self.signatures[key] = Signature(f"{kind}{parameters} {self.summary(item_id, scope)}", needs | bounds)
        if kind in TYPE_KINDS and self.type_names[item_id] != key:
            self.signatures[key] = Signature(f"the same as {self.type_names[item_id]}")
        elif kind == "trait":
            for member in inner["items"]:
                member_key = f"{key}::{self.items[member]['name']}"
                self.describe(member_key, member, scope)
                # An implementation repeats the bounds, so they may change in neither direction.
                if member_key in self.signatures:
                    self.signatures[member_key] = Signature(str(self.signatures[member_key]))
            self.describe_impls(inner["implementations"])
        elif kind in ("struct", "enum", "union", "variant"):
            for member in inner["variants"] if kind == "enum" else self.fields(item_id):
                if member is not None and self.items[member]["visibility"] in ("public", "default"):
                    self.describe(f"{key}.{self.items[member]['name']}", member, scope)
            self.describe_impls(inner.get("impls", []), key)

    def fields(self, item_id: int) -> list[int | None]:
        inner = self.inner(item_id)[1]
        content = tagged(inner["kind"])[1] if "kind" in inner else inner
        return list(content["fields"] if isinstance(content, dict) else content or [])

    def summary(self, item_id: int, scope: Scope) -> str:
        kind, inner = self.inner(item_id)
        match kind:
            case "function":
                receiver = (
                    "method " if inner["sig"]["inputs"][:1] and inner["sig"]["inputs"][0][0] == "self" else ""
                )
                return receiver + self.function(inner, scope)
            case "struct_field":
                return self.type(inner, scope)
            case "constant" | "static" | "assoc_const" | "type_alias":
                return self.type(inner["type"], scope)
            case "assoc_type" if inner["type"]:
                return self.type(inner["type"], scope)
            case "assoc_type" | "trait":
                return self.bounds(inner["bounds"], scope)
            case "foreign":
                return self.definitions.get(item_id, "")
        return ""

    def describe_impls(self, impl_ids: list[int], owner: str = "") -> None:
        impls = [self.inner(impl_id)[1] for impl_id in impl_ids]
        members: dict[str, tuple[int, Scope, frozenset[str]]] = {}
        for impl in impls:
            trait = impl["trait"]
            if impl["blanket_impl"] or impl["is_negative"] or (trait and trait["path"] in UNSTABLE_TRAITS):
                continue
            self.current_key = ""
            scope, _, bounds = self.generics(impl["generics"], {})
            scope["Self"] = self.type(impl["for"], scope)
            key = f"impl {self.path(trait, scope)} for {scope['Self']}" if trait else owner
            if PRIVATE in key:
                continue
            if trait and self.add(key):
                self.signatures[key] = Signature("impl", bounds)
            for member in impl["items"]:
                item = self.items[member]
                if self.inner(member)[0] == "assoc_type" if trait else item["visibility"] == "public":
                    members[f"{key}::{item['name']}"] = (member, scope, bounds)
        for key in sorted(members):
            self.describe(key, *members[key])

    def generics(self, generics: Json, outer: Scope) -> tuple[Scope, str, frozenset[str]]:
        """The scope with these parameters numbered, the list that a caller may spell out, and their bounds."""
        scope = dict(outer)
        if generics is None:
            return scope, "", frozenset()
        parameters = [(parameter["name"], *tagged(parameter["kind"])) for parameter in generics["params"]]
        parameters = [parameter for parameter in parameters if not parameter[2].get("is_synthetic")]
        for name, kind, _ in parameters:
            mark = "'" if kind == "lifetime" else "T"
            number = sum(text.startswith(mark) for known, text in scope.items() if known != "Self")
            scope[name] = f"{mark}{number}"
        required = [({"generic": name}, content.get("bounds", [])) for name, _, content in parameters]
        for kind, predicate in map(tagged, generics["where_predicates"]):
            if kind == "bound_predicate":
                required.append((predicate["type"], predicate["bounds"]))
        bounds = {
            f"{self.type(of, scope)}: {self.bounds([one], scope)}" for of, many in required for one in many
        }
        listed = [scope[name] for name, kind, _ in parameters if kind != "lifetime"]
        # `?Sized` allows more, so unlike the other bounds it mustn't go.
        listed += sorted(bound for bound in bounds if ": ?" in bound)
        return scope, f"<{', '.join(listed)}>" if listed else "", frozenset(bounds)

    def function(self, function: Json, scope: Scope) -> str:
        header = function["header"]
        words = [word for word in ("unsafe", "async") if header[f"is_{word}"]]
        inputs = ", ".join(self.type(given, scope) for _, given in function["sig"]["inputs"])
        output = self.type(function["sig"]["output"], scope)
        return " ".join([*words, tagged(header["abi"])[0], f"fn({inputs}) -> {output}"])

    def bounds(self, bounds: Json, scope: Scope) -> str:
        texts = []
        for kind, bound in map(tagged, bounds):
            if kind == "trait_bound":
                texts.append("?" * (bound["modifier"] == "maybe") + self.path(bound["trait"], scope))
            elif kind == "outlives":
                texts.append(self.lifetime(bound, scope))
            else:
                texts.append(f"use<{', '.join(scope.get(tagged(name)[1], '') for name in bound)}>")
        return " + ".join(sorted(texts))

    def lifetime(self, name: str | None, scope: Scope) -> str:
        return "'static" if name == "'static" else scope.get(name or "", "'_")

    def type(self, value: Json, scope: Scope) -> str:
        kind, inner = tagged(value or {"tuple": []})
        match kind:
            case "resolved_path":
                return self.path(inner, scope)
            case "generic" | "primitive":
                return str(scope.get(inner, inner))
            case "tuple":
                return f"({', '.join(self.type(part, scope) for part in inner)})"
            case "slice":
                return f"[{self.type(inner, scope)}]"
            case "array":
                return f"[{self.type(inner['type'], scope)}; {scope.get(inner['len'], inner['len'])}]"
            case "borrowed_ref" | "raw_pointer":
                start = f"&{self.lifetime(inner['lifetime'], scope)} " if "lifetime" in inner else "*"
                return start + ("mut " if inner["is_mutable"] else "") + self.type(inner["type"], scope)
            case "function_pointer":
                return self.function(inner, scope)
            case "impl_trait":
                return f"impl {self.bounds(inner, scope)}"
            case "dyn_trait":
                traits = sorted(self.path(bound["trait"], scope) for bound in inner["traits"])
                return f"dyn {' + '.join([*traits, self.lifetime(inner['lifetime'], scope)])}"
            case "qualified_path":
                arguments = self.arguments(inner["args"], scope)
                return f"{self.type(inner['self_type'], scope)}::{inner['name']}<{', '.join(arguments)}>"
        raise ValueError(f"rustdoc has a kind of type that this script doesn't know: {value}")

    def arguments(self, arguments: Json, scope: Scope) -> list[str]:
        kind, inner = tagged(arguments or "none")
        if kind == "parenthesized":
            return [f"{self.type({'tuple': inner['inputs']}, scope)} -> {self.type(inner['output'], scope)}"]
        texts = []
        for kind, argument in map(tagged, inner["args"] if inner else []):
            if kind == "lifetime":
                texts.append(self.lifetime(argument, scope))
            else:
                texts.append(self.type(argument, scope) if kind == "type" else argument["expr"])
        for constraint in inner["constraints"] if inner else []:
            kind, bound = tagged(constraint["binding"])
            text = self.type(bound["type"], scope) if kind == "equality" else self.bounds(bound, scope)
            texts.append(f"{constraint['name']} = {text}")
        return texts

    def path(self, path: Json, scope: Scope) -> str:
        item_id = path["id"]
        kind, inner = self.inner(item_id)
        arguments = self.arguments(path["args"], scope)
        if kind == "type_alias":
            given: Scope = {}
            for index, parameter in enumerate(inner["generics"]["params"]):
                default = tagged(parameter["kind"])[1].get("default")
                given[parameter["name"]] = (
                    arguments[index] if arguments[index:] else self.type(default, given)
                )
            return self.type(inner["type"], given)
        if kind != "foreign" and item_id not in self.type_names:
            if not self.current_key:
                return PRIVATE
            number = sum(
                self.type_names[earlier].endswith(f" {self.current_key})") for earlier in self.unnameable
            )
            self.type_names[item_id] = f"(unnameable {number + 1} of {self.current_key})"
            self.unnameable.append(item_id)
        name = self.type_names.get(item_id) or self.definitions.get(item_id, path["path"])
        return f"{name}<{', '.join(arguments)}>" if arguments else str(name)


def changes(old: Crate, new: Crate) -> Iterator[str]:
    for key, before in old.signatures.items():
        after = new.signatures.get(key)
        if after is None or not after.serves_callers_of(before):
            yield f"{key}\n    was: {before}\n    is:  {after or 'gone'}"


def main() -> int:
    old = Crate(Path(sys.argv[1]))
    found = list(changes(old, Crate(Path(sys.argv[2]), old)))
    summary = f"{Path(sys.argv[2]).stem}: {len(found)} of {len(old.signatures)} public signatures changed"
    print(*found, summary, sep="\n")
    return 1 if found or not old.signatures else 0


if __name__ == "__main__":
    sys.exit(main())
