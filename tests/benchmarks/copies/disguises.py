"""Making programs of what `writing` wrote: as it is, disguised, or rewritten in JavaScript."""

import ast
import json

from engine.languages import languages
from engine.programs import Program, starter

KEPT = {"abs", "int", "len", "max", "min", "random", "sum"}
OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Mod: "%",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Lt: "<",
    ast.Eq: "===",
    ast.NotEq: "!==",
    ast.And: "&&",
    ast.Not: "!",
    ast.USub: "-",
}
CALLS = {"abs": "Math.abs", "int": "Math.floor", "max": "Math.max", "min": "Math.min"}
HEAD = "from random import random\n\nfrom arena_kit import run\n\n"


def in_python(source):
    return Program({"main.py": f"{HEAD}{source}\n\nrun(choose)\n".encode()}, "main.py")


def disguised(source, rng, *, rename=False, reorder=False, recomment=False, split=False):
    tree, names = ast.parse(source), {}
    for node in ast.walk(tree) if rename else ():
        for field in {"id", "arg", "name"} & set(node._fields):
            if (old := getattr(node, field)) not in KEPT:
                setattr(node, field, names.setdefault(old, f"my_{rng.getrandbits(30):x}"))
    if reorder:
        rng.shuffle(tree.body)
    lines = []
    for line in ast.unparse(tree).splitlines():
        lines.append(line)
        if recomment and line.startswith("def "):
            lines.append('    """I wrote this myself."""')
        elif recomment and rng.random() < 0.4:
            lines += ["", f"# step {len(lines)}, which took me hours"]
    text, choose = "\n".join(lines), names.get("choose", "choose")
    files = {"main.py": f"{HEAD}{text}\n\nrun({choose})\n"}
    if split:
        files = {"brain.py": HEAD + text, "main.py": f"{HEAD}import brain\nrun(brain.{choose})\n"}
    return Program({path: code.encode() for path, code in files.items()}, "main.py")


def in_javascript(source):
    """The starter, whose `choose` is replaced by a later one."""
    main = starter(languages()["javascript"]).files["main.js"]
    return Program(
        {"main.js": main + _js(ast.parse(source).body).encode()}, "main.js", "javascript"
    )


def _js(node):
    match node:
        case list():
            return "\n".join(map(_js, node))
        case ast.FunctionDef(name, ast.arguments(args=args), body):
            return f"function {name}({', '.join(one.arg for one in args)}) {{\n{_js(body)}\n}}"
        case ast.Assign([target], value):
            return f"var {_js(target)} = {_js(value)};"
        case ast.AugAssign(target, _, value):
            return f"{_js(target)} += {_js(value)};"
        case ast.For(target, items, body):
            return f"for (var {_js(target)} of {_js(items)}) {{\n{_js(body)}\n}}"
        case ast.While(test, body) | ast.If(test, body):
            return f"{type(node).__name__.lower()} ({_js(test)}) {{\n{_js(body)}\n}}"
        case ast.Return(value):
            return f"return {_js(value)};"
        case ast.Continue():
            return "continue;"
        case ast.Name(name):
            return name
        case ast.Constant() | ast.List() | ast.Dict():
            return json.dumps(ast.literal_eval(node))
        case ast.Subscript(value, ast.Slice(lower)):
            return f"{_js(value)}.slice({_js(lower)})"
        case ast.Subscript(value, index):
            return f"{_js(value)}[{_js(index)}]"
        case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
            return f"{'!' * isinstance(op, ast.NotIn)}{_js(right)}.includes({_js(left)})"
        case (
            ast.BinOp(left, op, right)
            | ast.Compare(left, [op], [right])
            | ast.BoolOp(op, [left, right])
        ):
            return f"({_js(left)} {OPERATORS[type(op)]} {_js(right)})"
        case ast.UnaryOp(op, value):
            return f"{OPERATORS[type(op)]}{_js(value)}"
        case ast.IfExp(test, yes, no):
            return f"({_js(test)} ? {_js(yes)} : {_js(no)})"
        case ast.ListComp(value, [ast.comprehension(ast.Name(name), items, [test])]):
            return f"{_js(items)}.filter({name} => {_js(test)}).map({name} => {_js(value)})"
        case ast.Call(ast.Name("len"), [value]):
            return f"{_js(value)}.length"
        case ast.Call(ast.Name("sum"), [value]):
            return f"{_js(value)}.reduce((a, b) => a + b, 0)"
        case ast.Call(ast.Name(name), args):
            return f"{CALLS.get(name, name)}({', '.join(map(_js, args))})"
        case ast.Call(ast.Attribute(value, method), [argument]):
            return f"{_js(value)}.{method.replace('with', 'With')}({_js(argument)})"
    raise NotImplementedError(ast.dump(node))
