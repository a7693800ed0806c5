"""Turn an author's questions into data: inputs, expected outputs and tolerances."""
