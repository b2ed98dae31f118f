#include "core/search/gaussian_process.h"

#include <Eigen/Cholesky>

#include <numbers>

namespace plateau {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;
using RowsOfFloats = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Of the variance, the share that no neighbour predicts.
constexpr float roughness = 0.03F;
constexpr float usualLogWeight = -1.6F;
/// The weights are learnt from at most so many examples, in so many steps a fit.
constexpr Index mostTeachers = 128;
constexpr int learningSteps = 4;

MatrixXf matrixOf(const std::vector<float>& rows, std::size_t width) {
    return Eigen::Map<const RowsOfFloats>(rows.data(), static_cast<Index>(rows.size() / width),
                                          static_cast<Index>(width));
}

/// Between weighted rows: a row for each of `some`, and a column for each of `others`.
MatrixXf likeness(const Eigen::Ref<const MatrixXf>& some, const MatrixXf& others) {
    MatrixXf result = MatrixXf::Zero(some.rows(), others.rows());
    for (Index other = 0; other < others.rows(); ++other) {
        auto column = result.col(other).array();
        for (Index feature = 0; feature < some.cols(); ++feature)
            column -= (some.col(feature).array() - others(other, feature)).abs();
        // Tinier numbers would be denormal further on, and a hundred times as slow.
        column = column.max(-12).exp();
    }
    return result;
}

Eigen::LLT<MatrixXf> factorOf(const MatrixXf& covariance) {
    return (covariance + roughness * MatrixXf::Identity(covariance.rows(), covariance.rows())).llt();
}

/// One step up the marginal likelihood, under a normal prior.
void learnWeights(Eigen::Map<VectorXf> logWeights, const MatrixXf& examples, const VectorXf& targets) {
    const MatrixXf weighted = examples * logWeights.array().exp().matrix().asDiagonal();
    const MatrixXf covariance = likeness(weighted, weighted);
    const MatrixXf inverse = factorOf(covariance).solve(MatrixXf::Identity(targets.size(), targets.size()));
    const VectorXf pulls = inverse * targets;
    const float variance = targets.dot(pulls) / static_cast<float>(targets.size()) + 1e-12F;
    const MatrixXf stakes = (pulls * pulls.transpose() / variance - inverse).cwiseProduct(covariance);
    for (Index feature = 0; feature < weighted.cols(); ++feature) {
        float slope = usualLogWeight - logWeights[feature];
        for (Index one = 0; one < weighted.rows(); ++one)
            slope -=
                (stakes.col(one).array() * (weighted.col(feature).array() - weighted(one, feature)).abs())
                    .sum() /
                2;
        logWeights[feature] += std::clamp(0.12F * slope, -0.3F, 0.3F);
    }
}

template <typename Dense>
std::vector<float> floatsOf(const Dense& dense) {
    return {dense.data(), dense.data() + dense.size()};
}

} // namespace

GaussianProcess::GaussianProcess(std::size_t width) : width_(width), logWeights_(width, usualLogWeight) {}

void GaussianProcess::fit(const std::vector<float>& examples, const std::vector<float>& targets,
                          const std::vector<float>& candidates) {
    const MatrixXf known = matrixOf(examples, width_);
    const VectorXf given = matrixOf(targets, 1);
    const VectorXf centred = given.array() - given.mean();
    const Eigen::Map<VectorXf> logWeights(logWeights_.data(), known.cols());
    const auto teachers = Eigen::seq(0, known.rows() - 1, (known.rows() - 1) / mostTeachers + 1);
    for (int step = 0; step < learningSteps; ++step)
        learnWeights(logWeights, known(teachers, Eigen::all), centred(teachers));

    const VectorXf weights = logWeights.array().exp();
    const MatrixXf weighted = known * weights.asDiagonal();
    const MatrixXf asked = matrixOf(candidates, width_) * weights.asDiagonal();
    const auto factor = factorOf(likeness(weighted, weighted));
    const VectorXf surprises = factor.matrixL().solve(centred);
    MatrixXf whitened = likeness(asked, weighted);
    factor.matrixU().solveInPlace<Eigen::OnTheRight>(whitened);
    variance_ = surprises.squaredNorm() / static_cast<float>(surprises.size()) + 1e-12F;
    means_ = floatsOf(ArrayXf((whitened * surprises).array() + given.mean()));
    ArrayXf doubts = ArrayXf::Ones(asked.rows());
    for (Index column = 0; column < whitened.cols(); ++column)
        doubts -= whitened.col(column).array().square();
    doubts_ = floatsOf(doubts);
    candidates_ = floatsOf(asked);
    whitened_ = floatsOf(whitened);
}

void GaussianProcess::expect(std::size_t candidate) {
    const auto count = static_cast<Index>(means_.size());
    const auto own = static_cast<Index>(candidate);
    const Eigen::Map<const MatrixXf> asked(candidates_.data(), count, static_cast<Index>(width_));
    const Eigen::Map<const MatrixXf> whitened(whitened_.data(), count,
                                              static_cast<Index>(whitened_.size()) / count);
    const VectorXf column = (likeness(asked, asked.row(own)) - whitened * whitened.row(own).transpose()) /
                            std::sqrt(std::max(doubts_[candidate], 0.0F) + roughness);
    Eigen::Map<ArrayXf>(doubts_.data(), count) -= column.array().square();
    whitened_.insert(whitened_.end(), column.begin(), column.end());
}

std::vector<float> GaussianProcess::expectedImprovements() const {
    std::vector<float> improvements;
    improvements.reserve(means_.size());
    for (std::size_t i = 0; i < means_.size(); ++i) {
        const double deviation = std::sqrt(variance_ * std::max(doubts_[i], 1e-6F));
        const double z = means_[i] / deviation;
        improvements.push_back(static_cast<float>(
            deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 +
                         std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2)));
    }
    return improvements;
}

} // namespace plateau
