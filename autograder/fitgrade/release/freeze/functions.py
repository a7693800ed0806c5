"""Pack an author's function as its source, with the modules and values that it uses."""

import ast
import inspect
import linecache
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

from fitgrade.runtime.source.names import global_names
from fitgrade.runtime.values.inputs import Packed, pack
from fitgrade.runtime.values.model import describe


def pack_with_functions(value: object) -> Any:
    """A value as data, where functions and modules may be among its items."""
    return pack(value, _Packer())


class _Packer:
    """Packs what is no data. It remembers the functions that it is within."""

    def __init__(self, within: tuple[object, ...] = ()) -> None:
        self._within = within

    def __call__(self, value: Any) -> Packed:
        if isinstance(value, ModuleType):
            return Packed("import", [value.__name__, ""])
        name = getattr(value, "__name__", "")
        for module in (str(getattr(value, "__module__", "")), "numpy", "scipy.special"):
            is_installed = not module.startswith(("fitgrade_course", "__main__"))
            if is_installed and getattr(sys.modules.get(module), name, None) is value:
                return Packed("import", [module, name])
        if not isinstance(value, FunctionType) or value in self._within:
            raise TypeError(f"{describe(value)} cannot be passed as data. Pass what it is made of.")
        return self._function(value)

    def _function(self, function: FunctionType) -> Packed:
        node = _definition(function.__code__)
        node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
        if isinstance(node, ast.Lambda):
            name, source = "function", f"function = {ast.unparse(node)}"
        else:
            node.decorator_list, node.returns = [], None
            for argument in (part for part in ast.walk(node) if isinstance(part, ast.arg)):
                argument.annotation = None
            name, source = node.name, ast.unparse(node)
        known = function.__globals__ | {**inspect.getclosurevars(function).nonlocals}
        scope = {used: known[used] for used in sorted(global_names(source) & known.keys())}
        scope.pop(name, None)
        # A default is the value that it had when the function was made.
        for attribute in ("__defaults__", "__kwdefaults__"):
            if defaults := getattr(function, attribute):
                scope[f"{attribute}_given"] = defaults
                source += f"\n{name}.{attribute} = {attribute}_given"
        return Packed("function", [source, name, pack(scope, _Packer((*self._within, function)))])


def _definition(code: CodeType) -> ast.FunctionDef | ast.Lambda:
    tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and code.co_firstlineno
        in (part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    ]
    if len(found) != 1:
        raise TypeError("write each function that is passed on a line of its own.")
    return found[0]
