"""Write the types of the editor's protocol and of the viewer's data for tsc.

Run `python -m tests.web.typedefs` after changing them in Python.
"""

import ast
import json

from tests.support import ROOT

VIEWER = ROOT / "civtools/maps/viewer"
WEB = ROOT / "civtools/web"
# Each file of declarations, with the line that it starts with and the modules that it is made of.
FILES = {
    VIEWER / "types.d.ts": ("export type Point = [number, number];", [VIEWER / "types.py"]),
    WEB / "front/protocol.d.ts": (
        'import type { Place, Split, World } from "viewer/types.js";',
        [WEB / "protocol.py"],
    ),
}
SCALARS = {"str": "string", "int": "number", "float": "number", "bool": "boolean", "Any": "any"}


def to_typescript(node):
    """Return an annotation as TypeScript."""
    match node:
        case ast.Name(id=name):
            return SCALARS.get(name, name)
        case ast.Constant(value=value):
            return json.dumps(value)
        case ast.BinOp(left=left, right=right):
            return f"{to_typescript(left)} | {to_typescript(right)}"
        case ast.Subscript(value=ast.Name(id=generic), slice=inner):
            arguments = [to_typescript(each) for each in getattr(inner, "elts", [inner])]
            return generic_to_typescript(generic, arguments)
    raise ValueError(f"{ast.unparse(node)} cannot be written as TypeScript")


def generic_to_typescript(name, arguments):
    listed = ", ".join(arguments)
    match name:
        case "list" | "Sequence":
            return f"Array<{listed}>"
        case "dict" | "Mapping":
            return f"Record<{listed}>"
        case "tuple":
            return f"[{listed}]"
        case "Literal" | "NotRequired":
            return " | ".join(arguments)
    raise ValueError(f"{name} cannot be written as TypeScript")


def interface(declared):
    head = f"export interface {declared.name}"
    if (base := declared.bases[0].id) != "TypedDict":
        head += f" extends {base}"
    lines = [f"{head} {{"]
    for field in declared.body:
        if isinstance(field, ast.AnnAssign):
            mark = "?" if ast.unparse(field.annotation).startswith("NotRequired") else ""
            lines.append(f"  {field.target.id}{mark}: {to_typescript(field.annotation)};")
    return "\n".join([*lines, "}"])


def declarations(file):
    first_line, modules = FILES[file]
    parts = ["// Made by `python -m tests.web.typedefs`. The Python types explain the fields."]
    parts.append(first_line)
    for module in modules:
        for node in ast.parse(module.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                parts.append(interface(node))
            elif isinstance(node, ast.Assign):
                parts.append(f"export type {node.targets[0].id} = {to_typescript(node.value)};")
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    for file in FILES:
        file.write_text(declarations(file), "utf-8", newline="\n")
