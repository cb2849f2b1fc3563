"""From an expression back to Octave source, spaced as `func2str` spaces it."""

from ngml.parity.source import tree
from ngml.parity.source.expression_parser import BINDING
from ngml.parity.source.tree import Expression


def printed(node: Expression, level: int = 0) -> str:
    """Return an expression's source, in brackets if it binds less tightly than `level`."""
    own, tightest = max(BINDING.values()) + 1, BINDING["^"]
    match node:
        case tree.Number():
            code = (
                f"{node.value:.17g}"
                if float(f"{node.value:g}") != node.value
                else f"{node.value:g}"
            )
            code += "i" * node.imaginary
        case tree.String():
            code = "'" + node.value.replace("'", "''") + "'"
            if not node.value.isprintable():
                code = (
                    '"' + "".join(c if c.isalnum() else f"\\{ord(c):03o}" for c in node.value) + '"'
                )
        case tree.Name():
            code = node.name
        case tree.Marker():
            code = node.sign
        case tree.FunctionHandle():
            code = f"@{node.name}"
        case tree.Unary(postfix=True):
            code, own = printed(node.operand, tightest) + node.operator, tightest
        case tree.Unary():
            code, own = node.operator + printed(node.operand, tightest), tightest - 1
        case tree.Binary():
            own = BINDING[node.operator]
            code = f"{printed(node.left, own)} {node.operator} {printed(node.right, own + 1)}"
        case tree.Range():
            own = BINDING[":"]
            code = ":".join(printed(each, own + 1) for each in node.parts())
        case tree.Index():
            inside = ", ".join(map(printed, node.arguments))
            code = printed(node.base, own) + (f"{{{inside}}}" if node.braces else f"({inside})")
        case tree.Field():
            name = node.name if isinstance(node.name, str) else f"({printed(node.name)})"
            code = f"{printed(node.base, own)}.{name}"
        case tree.Matrix():
            inside = "; ".join(", ".join(map(printed, row)) for row in node.rows)
            code = f"{{{inside}}}" if node.braces else f"[{inside}]"
        case tree.Table():
            code = f"[{'; '.join(', '.join(map(repr, row)) for row in node.rows)}]"
        case tree.Lambda():
            code, own = f"@({', '.join(node.inputs)}) {printed(node.value)}", 0
        case tree.Assign():
            left = ", ".join(map(printed, node.targets))
            left = f"[{left}]" if node.targets[1:] else left
            code, own = f"{left} {node.operator} {printed(node.value)}", 0
    return f"({code})" if own < level else code
