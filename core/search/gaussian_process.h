#pragma once

#include <cstddef>
#include <vector>

namespace plateau {

/// Guesses how good some candidates are, and how unsure that is, from examples. Points are rows of numbers
/// from 0 to 1, one after another. Two are alike by exp(-sum of weight * |difference|), with a weight for
/// each column that is learnt from the examples.
class GaussianProcess {
public:
    explicit GaussianProcess(std::size_t width);

    /// More is better. There must be an example. The weights go on from those of the last fit.
    void fit(const std::vector<float>& examples, const std::vector<float>& targets,
             const std::vector<float>& candidates);
    /// The candidate will be measured, so there is less to learn around it.
    void expect(std::size_t candidate);
    /// For each candidate, by how much it is expected to pass zero, which is the target of the best so far.
    std::vector<float> expectedImprovements() const;

private:
    std::size_t width_;
    std::vector<float> logWeights_;
    /// Columns of an entry for every candidate: its weighted numbers, and its whitened covariance with each
    /// example and each expected point.
    std::vector<float> candidates_;
    std::vector<float> whitened_;
    std::vector<float> means_;
    /// As shares of `variance_`.
    std::vector<float> doubts_;
    float variance_ = 0;
};

} // namespace plateau
