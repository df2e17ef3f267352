#include "core/solve/dense_sweeps.h"

#include <algorithm>
#include <cmath>

#include "core/support/vector_product.h"

namespace ergodic {
namespace {

using Eigen::Index;

// Under this many states, elimination is as fast.
constexpr Index kLeastStates = 300;
// Beside numbers of this size, what underflow loses is far below rounding.
constexpr double kLeast = 1e-100;

// A chain without its diagonal.
class Moves {
 public:
  explicit Moves(const DenseChain& chain)
      : into_(chain.data(), chain.rows(), chain.rows()),
        corners_(chain.rows(), kPanel) {
    for (Index top = 0; top < size(); top += kPanel) {
      const Index height = std::min(kPanel, size() - top);
      auto corner = corners_.block(top, 0, height, height);
      corner = into_.block(top, top, height, height);
      corner.diagonal().setZero();
    }
  }

  Index size() const { return into_.rows(); }

  // x' P.
  Vector forward(const Vector& x) const {
    Vector y = Vector::Zero(size());
    each_block([&](const MatrixView& block, Index top, Index left) {
      y.segment(top, block.rows()) +=
          times_vector(block, x.segment(left, block.cols()));
    });
    return y;
  }

  // P x, for each column of `x`.
  Eigen::MatrixXd backward(const Eigen::MatrixXd& x) const {
    Eigen::MatrixXd y = Eigen::MatrixXd::Zero(x.rows(), x.cols());
    each_block([&](const MatrixView& block, Index top, Index left) {
      for (Index k = 0; k < x.cols(); ++k) {
        add_rows(block, x.col(k).segment(top, block.rows()),
                 y.col(k).segment(left, block.cols()));
      }
    });
    return y;
  }

 private:
  // The rows that stay in the cache while they serve several vectors.
  static constexpr Index kPanel = 8;

  template <typename Visit>
  void each_block(const Visit& visit) const {
    for (Index top = 0; top < size(); top += kPanel) {
      const Index height = std::min(kPanel, size() - top);
      const Index after = top + height;
      visit(into_.block(top, 0, height, top), top, 0);
      visit(corners_.block(top, 0, height, height), top, top);
      visit(into_.block(top, after, height, size() - after), top, after);
    }
  }

  // A row for each state that is entered.
  Eigen::Map<const Matrix> into_;
  // Its blocks on the diagonal, without the diagonal.
  Matrix corners_;
};

// Calls `sweep`, which gives a relative error, until that is down to rounding.
// False as soon as the errors show that it would take more sweeps than `most`.
template <typename Sweep>
bool settle(const Sweep& sweep, Index n_states, Index most,
            const Execution& execution) {
  const double rounding = 2e-16 * std::sqrt(n_states);
  double last = HUGE_VAL;
  for (Index done = 1; done <= most; ++done) {
    execution.report(0);
    const double error = sweep();
    if (error <= rounding) return true;
    const bool in_time =
        std::log(rounding / error) >=
        static_cast<double>(most - done) * std::log(error / last);
    if (done >= 3 && !(std::isfinite(error) && in_time)) return false;
    last = error;
  }
  return false;
}

bool is_worth_sweeping(const DenseChain& chain) {
  const Index n = chain.rows();
  return n >= kLeastStates && 16 * (chain.col(n / 2).array() > 0).count() >= n;
}

// The expected sum of a `reward` for each step until one of the `exits`.
std::optional<Vector> swept_total(const Moves& moves, const Vector& reward,
                                  const std::vector<bool>& exits,
                                  const Execution& execution) {
  const Index n = moves.size();
  // After k changes of state outside the exits, the columns hold the reward
  // until the next, the chance that it enters an exit, and that of the rest.
  Eigen::MatrixXd terms(n, 3);
  std::vector<Index> open;
  for (Index i = 0; i < n; ++i) {
    terms.row(i) << 0, exits[i] ? 1 : 0, exits[i] ? 0 : 1;
    if (!exits[i]) open.push_back(i);
  }
  terms.rightCols(2) = moves.backward(terms.rightCols(2));
  Vector scale = Vector::Zero(n);
  for (const Index i : open) scale[i] = 1 / (terms(i, 1) + terms(i, 2));
  if (open.empty() || !(scale.maxCoeff() < 1 / kLeast)) return std::nullopt;
  terms.col(0) = reward;
  terms = scale.asDiagonal() * terms;

  Vector total = Vector::Zero(n);
  double lower = 0;
  double upper = 0;
  const auto sweep = [&] {
    total += terms.col(0);
    terms = scale.asDiagonal() * moves.backward(terms);
    lower = HUGE_VAL;
    upper = 0;
    for (const Index i : open) {
      if (std::min(terms(i, 0), terms(i, 1)) < kLeast) return HUGE_VAL;
      lower = std::min(lower, terms(i, 0) / terms(i, 1));
      upper = std::max(upper, terms(i, 0) / terms(i, 1));
    }
    return upper / lower - 1;
  };
  if (!settle(sweep, n, 12 + n / 50, execution)) return std::nullopt;
  return total + (lower + upper) / 2 * (terms.col(1) + terms.col(2));
}

}  // namespace

std::optional<Vector> swept_stationary(const DenseChain& chain,
                                       const Execution& execution) {
  if (!is_worth_sweeping(chain)) return std::nullopt;
  const Moves moves(chain);
  const Index n = moves.size();
  const Vector leaving = moves.backward(Vector::Ones(n));
  if (!(leaving.minCoeff() > kLeast)) return std::nullopt;
  // The flow through each state, which is its mass times its chance of leaving.
  Index heavy = 0;
  moves.forward(leaving.cwiseInverse()).maxCoeff(&heavy);
  Vector flow = chain.row(heavy).transpose() / leaving[heavy];
  flow[heavy] = 0;
  const auto sweep = [&] {
    const Vector last = flow;
    flow = moves.forward(last.cwiseQuotient(leaving));
    if (last.minCoeff() < kLeast) return HUGE_VAL;
    const Vector growth = flow.cwiseQuotient(last);
    return growth.maxCoeff() - growth.minCoeff();
  };
  if (!settle(sweep, n, 16 + n / 25, execution) ||
      4 * static_cast<double>(n) * flow[heavy] < 1) {
    return std::nullopt;
  }
  const Vector mass = flow.cwiseQuotient(leaving);
  return mass / mass.sum();
}

std::optional<Vector> swept_times(const DenseChain& chain,
                                  const std::vector<bool>& target,
                                  const Execution& execution) {
  if (!is_worth_sweeping(chain)) return std::nullopt;
  return swept_total(Moves(chain), Vector::Ones(chain.rows()), target,
                     execution);
}

std::optional<Vector> swept_committor(const DenseChain& chain,
                                      const std::vector<bool>& target,
                                      const std::vector<bool>& exits,
                                      const Execution& execution) {
  if (!is_worth_sweeping(chain)) return std::nullopt;
  const Moves moves(chain);
  Vector wanted(moves.size());
  for (Index i = 0; i < wanted.size(); ++i) wanted[i] = target[i] ? 1 : 0;
  const std::optional<Vector> chances =
      swept_total(moves, moves.backward(wanted), exits, execution);
  // Only an elimination gives a certainty as exactly one.
  if (!chances || chances->maxCoeff() > 1 - 1e-12) return std::nullopt;
  return *chances + wanted;
}

}  // namespace ergodic
