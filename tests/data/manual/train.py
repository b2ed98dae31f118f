"""The manual's Triton program, for Triton's interpreter."""

import sys

import torch
import triton
import triton.language as tl


@triton.autotune([triton.Config({"BLOCK": size}) for size in (64, 128)], key=["n"])
@triton.jit
def add(x, y, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.load(x + at, at < n) + tl.load(y + at, at < n), at < n)


assert sys.argv[1:] in ([], ["--its", "--arguments"])
x, y, out = (torch.randn(500, device="cpu") for _ in range(3))
add[lambda meta: (triton.cdiv(500, meta["BLOCK"]),)](x, y, out, 500)
assert out.equal(x + y)
