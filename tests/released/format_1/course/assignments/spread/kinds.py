from fitgrade.runtime.kinds import Kind, Mismatch, array_like


class Grouping(Kind):
    """Group labels, under any renaming."""

    def define(self, parts, expected):
        labels = array_like(parts["result"], expected["result"])
        if (labels < 0).any():
            raise Mismatch("A label is negative.", "values")
        return {"which points share a group": labels[:, None] == labels}
