# /// script
# [tool.plateau]
# # Each axis reaches the kernel as a keyword argument, and each dimension of the shape reaches `inputs`.
# axes = { bm = [4, 16, 64, 256], bn = [4, 16, 64, 256] }
# shape = { n = 256 }
# constraints = ["bm <= n", "bn <= n"]
# work.elements = "n * n"
# ///
"""A tiled transpose in plain Python. Put a Triton kernel, or any other callable, in its place."""

import random

import plateau

Matrix = list[list[float]]


def transpose(matrix: Matrix, bm: int, bn: int) -> Matrix:
    """Timed once for each sample. An exception, a crash or a hang fails only that cell."""
    n = len(matrix)
    result: Matrix = [[] for _ in range(n)]
    for top in range(0, n, bm):
        for left in range(0, n, bn):
            tile = [row[left : left + bn] for row in matrix[top : top + bm]]
            for offset, column in enumerate(zip(*tile, strict=True)):
                result[left + offset].extend(column)
    return result


def inputs(n: int) -> Matrix:
    """Several arguments go in a tuple. With tensors on a GPU, the card's time is measured."""
    return [[random.random() for _ in range(n)] for _ in range(n)]


def untiled(matrix: Matrix) -> Matrix:
    """Every cell's result is checked against this one's."""
    return [list(column) for column in zip(*matrix, strict=True)]


plateau.serve(transpose, inputs=inputs, reference=untiled, baselines={"untiled": untiled})
