from fitgrade.authoring import alternative


@alternative("centre")
def with_a_sum(x):
    return x - sum(x) / len(x)
