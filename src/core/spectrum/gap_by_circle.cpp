// circle_method() of gap_method.h.
#include <algorithm>
#include <map>
#include <optional>

#include "core/solve/exit_system.h"
#include "core/solve/ordering.h"
#include "core/solve/resolvent.h"
#include "core/spectrum/gap_method.h"

namespace ergodic {
namespace {

constexpr double kPi = 3.14159265358979323846;
// Each centre lies this far outside the unit circle, clear of the eigenvalues.
constexpr double kOutside = 1e-9;
// The method gives up after this many discs in a row that are too small to
// reach across the ring, since the eigenvalues are then too crowded.
constexpr int kMaxShallow = 12;

class Circle final : public GapMethod {
 public:
  Circle(const ScaledChain& chain, const SolverSettings& settings)
      : chain_(chain),
        settings_(settings),
        next_work_(arnoldi_work(chain.n_states(), 20.0 * n_cells())) {}

  double next_work() const override { return next_work_; }

  GapFinding advance() override {
    if (!pattern_) {
      find_pattern();
      return {};
    }
    const double radius = radii_[angle_] = search_disc();
    n_shallow_ = half_angle(radius) > 0 ? 0 : n_shallow_ + 1;
    if (n_shallow_ == kMaxShallow) next_work_ = HUGE_VAL;
    best_.settled = !choose_angle() && best_.verified;
    return best_;
  }

 private:
  int n_cells() const { return chain_.matrix.n_cells(); }

  void find_pattern() {
    const SparseRows graph = undirected_graph(
        confine(chain_.matrix, first_states(chain_.n_states())).rates);
    if (auto order = minimum_degree_order(graph)) {
      pattern_ =
          find_fill(graph, std::move(*order), settings_.max_iteration_work,
                    settings_.max_bytes / Resolvent::kEntryBytes);
    }
    // An entry of complex factors costs about four real ones.
    next_work_ =
        !pattern_
            ? HUGE_VAL
            : 2 * pattern_->work +
                  arnoldi_work(
                      chain_.n_states(),
                      4.0 * static_cast<double>(pattern_->offsets.back()));
  }

  // Looks at the eigenvalues near the point at `angle_`. Gives the radius
  // within which none can beat `best_`.
  double search_disc() {
    const Complex centre = std::polar(1 + kOutside, angle_);
    const Resolvent resolvent(chain_.matrix, chain_.transposed, *pattern_,
                              centre, settings_.execution);
    const auto inverse = [&](bool transposed) -> ComplexOperator {
      return [&, transposed](const ComplexVector& x) {
        settings_.execution.report(0);
        return chain_.project(resolvent.solve(chain_.project(x), transposed));
      };
    };
    const RitzPairs arnoldi(inverse(false), chain_.start(), kArnoldiSteps);
    if (arnoldi.pairs().empty()) return 0;
    const auto gap_of = [&](const RitzPair& pair) {
      return 1 - std::abs(centre - 1.0 / pair.value);
    };
    const auto error_of = [](const RitzPair& pair) {
      return pair.residual / std::norm(pair.value);
    };
    const auto is_found = [&](const RitzPair& pair) {
      return pair.residual < 1e-3 * std::abs(pair.value) &&
             has_converged(gap_of(pair), error_of(pair));
    };
    const RitzPair* slowest = nullptr;
    for (const RitzPair& pair : arnoldi.pairs()) {
      if (is_found(pair) && (!slowest || gap_of(pair) < gap_of(*slowest))) {
        slowest = &pair;
      }
    }
    if (slowest &&
        !(best_.verified && gap_of(*slowest) >= best_.gap - best_.error)) {
      const GapFinding checked =
          verify(arnoldi, *slowest, inverse(true), gap_of(*slowest),
                 1 / std::norm(slowest->value));
      // The eigenvalues are too sensitive for this method.
      if (!checked.verified) {
        next_work_ = HUGE_VAL;
        return 0;
      }
      best_ = checked;
    }
    // The largest eigenvalue of the resolvent that is not accounted for.
    double unknown = 0;
    for (const RitzPair& pair : arnoldi.pairs()) {
      const bool harmless = pair.residual < 1e-3 * std::abs(pair.value) &&
                            gap_of(pair) - 100 * error_of(pair) > best_.gap;
      if (!harmless && !is_found(pair)) {
        unknown = std::max(unknown, std::abs(pair.value) + pair.residual);
      }
    }
    return kHidingRatio / unknown;
  }

  // How far round, to each side, a disc covers the ring outside `best_`.
  double half_angle(double radius) const {
    const double depth = best_.gap + kOutside;
    return std::sqrt(std::max(radius * radius - depth * depth, 0.0)) /
           (1 + kOutside);
  }

  // Moves to the middle of the widest arc that no disc covers, if there is one.
  // The spectrum is symmetric, so the upper half of the circle is enough.
  bool choose_angle() {
    std::vector<std::pair<double, double>> arcs{{kPi, kPi}};
    for (const auto& [angle, radius] : radii_) {
      arcs.emplace_back(angle - half_angle(radius), angle + half_angle(radius));
    }
    std::sort(arcs.begin(), arcs.end());
    double covered = 0;
    double widest = 0;
    for (const auto& [first, last] : arcs) {
      if (first - covered > widest) {
        widest = first - covered;
        angle_ = (covered + first) / 2;
      }
      covered = std::max(covered, last);
    }
    return widest > 0;
  }

  const ScaledChain& chain_;
  const SolverSettings& settings_;
  double next_work_;
  std::optional<FillPattern> pattern_;
  // The radius of each disc so far, by the angle of its centre.
  std::map<double, double> radii_;
  double angle_ = 0;
  int n_shallow_ = 0;
  GapFinding best_;
};

}  // namespace

std::unique_ptr<GapMethod> circle_method(const ScaledChain& chain,
                                         const SolverSettings& settings) {
  return std::make_unique<Circle>(chain, settings);
}

}  // namespace ergodic
