"""The cells of a master notebook for `otter assign`."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell


def a_case(is_doctest, label, name, condition, settings):
    """A test cell in either format. An exception-based one takes the variable `name`."""
    config = f'""" # BEGIN TEST CONFIG\n{settings}\n""" # END TEST CONFIG\n' * bool(settings)
    if is_doctest:
        output = new_output("execute_result", {"text/plain": "True"}, execution_count=1)
        return new_code_cell(f"{config}bool({condition})", outputs=[output])
    function = f"test_{label}({name})"
    return new_code_cell(f"{config}def {function}:\n    assert {condition}\n\n{function} # IGNORE")


def question_cells(name, settings, prompt, solution, cases):
    return [
        new_raw_cell(f"# BEGIN QUESTION\nname: {name}\n{settings}"),
        new_markdown_cell(prompt),
        new_raw_cell("# BEGIN SOLUTION"),
        new_code_cell(f"# {name}\n# BEGIN SOLUTION\n{solution}\n# END SOLUTION"),
        *map(new_raw_cell, ("# END SOLUTION", "# BEGIN TESTS")),
        *cases,
        *map(new_raw_cell, ("# END TESTS", "# END QUESTION")),
    ]


def manual_question_cells(name, prompt, answer):
    return [
        new_raw_cell(f"# BEGIN QUESTION\nname: {name}\nmanual: true"),
        new_markdown_cell(prompt),
        new_raw_cell("# BEGIN SOLUTION"),
        new_markdown_cell(answer),
        *map(new_raw_cell, ("# END SOLUTION", "# END QUESTION")),
    ]
