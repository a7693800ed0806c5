"""Rewrite the syntax of Python 3.11 to 3.14 so that Python 3.10 runs it."""

import ast
from collections.abc import Sequence
from typing import Any

import libcst as cst

_EMPTY = cst.Module([])


def in_older_terms(source: str) -> str:
    """The same program without the newer syntax. This raises SyntaxError where it is no Python."""
    try:
        return cst.parse_module(source).visit(_Rewriter()).code
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError) as error:
        raise SyntaxError(str(error)) from None


def _format_call(parts: Sequence[cst.BaseFormattedStringContent], prefix: str) -> str:
    """An f-string's parts as a call of `str.format`, which needs no quotes inside quotes."""
    arguments: list[str] = []

    def template(parts: Sequence[cst.BaseFormattedStringContent]) -> str:
        pieces = []
        for part in parts:
            if isinstance(part, cst.FormattedStringText):
                # The dot keeps a last quote or backslash away from the closing quotes.
                quotes = "'''" if '"""' in part.value else '"""'
                pieces.append(ast.literal_eval(f"{prefix}{quotes}{part.value}.{quotes}")[:-1])
            elif isinstance(part, cst.FormattedStringExpression):
                code = _EMPTY.code_for_node(part.expression)
                arguments.append(f"({code})")
                conversion = part.conversion or ("r" if part.equal and not part.format_spec else "")
                if part.equal:
                    label = code + _EMPTY.code_for_node(part.equal)
                    pieces.append(label.replace("{", "{{").replace("}", "}}"))
                spec = template(part.format_spec or ())
                pieces.append(f"{{{'!' * bool(conversion)}{conversion}:{spec}}}")
        return "".join(pieces)

    return f"{template(parts)!r}.format({', '.join(arguments)})"


class _Rewriter(cst.CSTTransformer):
    """Replaces f-strings, type parameters and aliases, starred indices, and bare `except A, B`."""

    def visit_ConcatenatedString(self, node: cst.ConcatenatedString) -> bool:
        return False  # its sides must stay strings, so it is replaced whole

    def leave_ConcatenatedString(self, original_node: Any, updated_node: Any) -> Any:
        sides = (updated_node.left, updated_node.right)
        left, right = (_EMPTY.code_for_node(side.visit(self)) for side in sides)
        return cst.parse_expression(f"({left} + {right})")

    def leave_FormattedString(self, original_node: Any, updated_node: Any) -> Any:
        prefix = updated_node.prefix.replace("f", "")
        return cst.parse_expression(f"({_format_call(updated_node.parts, prefix)})")

    def leave_FunctionDef(self, original_node: Any, updated_node: Any) -> Any:
        return updated_node.with_changes(type_parameters=None)

    leave_ClassDef = leave_FunctionDef

    def leave_TypeAlias(self, original_node: Any, updated_node: Any) -> Any:
        return cst.Assign([cst.AssignTarget(updated_node.name)], cst.Name("object"))

    def leave_Subscript(self, original_node: Any, updated_node: Any) -> Any:
        items = [element.slice for element in updated_node.slice]
        if not any(getattr(item, "star", None) for item in items):
            return updated_node

        def written(item: Any) -> str:
            if isinstance(item, cst.Index):
                return _EMPTY.code_for_node(item)
            bounds = (item.lower, item.upper, item.step)
            return f"slice({', '.join(_EMPTY.code_for_node(b) if b else 'None' for b in bounds)})"

        index = cst.parse_expression(f"({', '.join(map(written, items))},)")
        return updated_node.with_changes(slice=[cst.SubscriptElement(cst.Index(index))])

    def leave_ExceptHandler(self, original_node: Any, updated_node: Any) -> Any:
        if not isinstance(updated_node.type, cst.Tuple):
            return updated_node
        caught = updated_node.type.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
        return updated_node.with_changes(type=caught)
