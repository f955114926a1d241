"""Bartlett's construction of LKJ draws, a cache-sized chunk at a time.

Row k of a factor starts as k standard normals, and then the square root of a chi-squared
variable with df[k] degrees of freedom. Each row is then scaled to the same length. The two
samplers do just that, and differ only in how they lay the draws out in memory.
"""

from collections.abc import Iterator

import numpy as np

from ..support.arguments import Array

Chunks = Iterator[tuple[slice, Array]]
_FEW = 12
_FLOOR = 1e-300  # At tiny df a chi-squared underflows to 0, and a factor must stay invertible.


def factors(df: Array, n: int, rng: np.random.Generator, length: float = 1) -> Chunks:
    """Yield n factors in chunks, each with its place in the whole. The buffer is reused."""
    return (_few_effects if len(df) <= _FEW else _many_effects)(df, n, rng, length)


def multiply_out(L: Array, out: Array) -> None:
    """Write L L' into `out`, exactly symmetric and with ones on the diagonal."""
    q = L.shape[-1]
    if q > _FEW:
        np.matmul(L, L.mT, out=out)  # NumPy computes one triangle and mirrors it.
    else:
        R = np.empty_like(L)
        for k in range(q - 1):
            column = np.einsum("nj,nij->ni", L[:, k, : k + 1], L[:, k + 1 :, : k + 1])
            R[:, k + 1 :, k] = R[:, k, k + 1 :] = column
        out[:] = R
    np.einsum("nkk->nk", out)[:] = 1


def _many_effects(df: Array, n: int, rng: np.random.Generator, length: float) -> Chunks:
    """The plain way: one matrix after another."""
    q = len(df)
    size = min(2**17 // q**2, n // 8) + 1
    buffer, below = np.zeros((size, q, q)), np.tile(np.tri(q, k=-1, dtype=bool), (size, 1, 1))
    for start in range(0, n, size):
        m = min(size, n - start)
        L = buffer[:m]
        L[below[:m]] = rng.standard_normal(m * q * (q - 1) // 2)
        np.einsum("nkk->nk", L)[:] = np.sqrt(rng.chisquare(df, (m, q)) + _FLOOR)
        L *= length / np.sqrt(np.vecdot(L, L))[..., None]
        yield slice(start, start + m), L


def _few_effects(df: Array, n: int, rng: np.random.Generator, length: float) -> Chunks:
    """Rows this short would starve NumPy's loops, so put the draws side by side instead."""
    q = len(df)
    size = min(max(2**16 // q**2, 512), n // 4 + 1)
    buffer = np.zeros((q, q, size))
    buffer[0, 0] = length
    for start in range(0, n, size):
        m = min(size, n - start)
        for k in range(1, q):
            row = np.empty((k + 1, m))
            rng.standard_normal(out=row[:k])
            np.sqrt(rng.chisquare(df[k], m) + _FLOOR, out=row[k])
            scale = length / np.sqrt(np.einsum("jn,jn->n", row, row))
            np.multiply(row, scale, out=buffer[k, : k + 1, :m])
        yield slice(start, start + m), buffer.transpose(2, 0, 1)[:m]
