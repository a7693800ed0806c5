"""Read syntax from a Python that is newer than this one, by rewriting it in older terms.

A student's Python is often newer than the grader's: Colab has 3.13, and Gradescope 3.10.
"""

import ast
import re
from contextlib import suppress

_MAY_BE_NEWER = re.compile(
    r"""(?i)\br?fr?["']|^\s*(?:type|def|class) +\w+ *[\[=]|except .*,|\*\w""", re.M
)
"""LibCST takes half a second to load, which an ordinary syntax error should not pay."""


def parse_python(source: str | bytes, filename: str = "<unknown>") -> ast.Module:
    """Parse code of any Python from 3.10 on. This raises the SyntaxError of the code as written."""
    try:
        return ast.parse(source, filename)
    except SyntaxError as error:
        text = source if isinstance(source, str) else source.decode(errors="replace")
        if _MAY_BE_NEWER.search(text):
            with suppress(ImportError, SyntaxError):  # students do not install LibCST
                from fitgrade.runtime.source.older_terms import in_older_terms

                return ast.parse(in_older_terms(text), filename)
        raise error
