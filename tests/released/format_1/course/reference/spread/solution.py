import matplotlib.pyplot as plt
import numpy as np


def centre(x):
    return x - np.mean(x)


def moments(x):
    return np.mean(x), np.mean(centre(np.asarray(x)) ** 2)


def sides(x):
    return (x > 0).astype(int)


class Scaler:
    def fit(self, x):
        self.size = np.abs(x).max()
        return self

    def apply(self, x):
        return x / self.size


def plot_values(x):
    axes = plt.subplots()[1]
    axes.plot(np.arange(len(x)), x)
    return axes


after_a_shift = "c"
rows = 3
