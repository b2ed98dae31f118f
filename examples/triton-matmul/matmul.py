# /// script
# dependencies = ["torch", "triton"]
#
# [tool.plateau]
# constraints = ["bm * bn <= 4096 * warps"]  # The sums must fit in registers.
# axes = { bm = [64, 128, 256], bn = [64, 128, 256], bk = [32, 64, 128], stages = [3, 4], warps = [4, 8] }
# shape = { m = 4096, n = 4096, k = 4096 }
# work.flops = "2 * m * n * k"
# ///
"""A BF16 matrix product in Triton, held against cuBLAS. Sweep it with `plateau run matmul.py`."""

import torch
import triton
import triton.language as tl

import plateau


@triton.jit
def product(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    m: int,
    n: int,
    k: int,
    bm: tl.constexpr,
    bn: tl.constexpr,
    bk: tl.constexpr,
) -> None:
    rows = tl.program_id(0) * bm + tl.arange(0, bm)[:, None]
    columns = tl.program_id(1) * bn + tl.arange(0, bn)[None, :]
    steps = tl.arange(0, bk)
    sums = tl.zeros((bm, bn), tl.float32)
    for start in range(0, k, bk):
        across, down = start + steps[None, :], start + steps[:, None]
        left = tl.load(a + rows * k + across, (rows < m) & (across < k), 0.0)
        right = tl.load(b + down * n + columns, (down < k) & (columns < n), 0.0)
        sums = tl.dot(left, right, sums)
    tl.store(c + rows * n + columns, sums.to(tl.bfloat16), (rows < m) & (columns < n))


def matmul(a: torch.Tensor, b: torch.Tensor, bm: int, bn: int, bk: int, stages: int, warps: int) -> torch.Tensor:
    (m, k), n = a.shape, b.shape[1]
    c = a.new_empty(m, n)
    product[triton.cdiv(m, bm), triton.cdiv(n, bn)](a, b, c, m, n, k, bm, bn, bk, num_stages=stages, num_warps=warps)
    return c


def inputs(m: int, n: int, k: int) -> tuple[torch.Tensor, torch.Tensor]:
    return torch.randn(m, k, device="cuda").bfloat16(), torch.randn(k, n, device="cuda").bfloat16()


plateau.serve(matmul, inputs=inputs, reference=lambda a, b: a.float() @ b.float(), baselines={"cuBLAS": torch.matmul})
