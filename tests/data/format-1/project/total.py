# /// script
# [tool.plateau]
# axes = { chunk = [1, 8, 64] }
# shape = { n = 512 }
# timing = { max_samples = 7, cache = "warm" }
# ///
import plateau


def total(numbers: list[int], chunk: int) -> int:
    return sum(sum(numbers[start : start + chunk]) for start in range(0, len(numbers), chunk))


plateau.serve(total, inputs=lambda n: list(range(n)), reference=sum, baselines={"sum": sum})
