seed: 20261
