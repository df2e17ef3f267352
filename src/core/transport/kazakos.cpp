#include "core/transport/kazakos.h"

#include <algorithm>

#include "core/solve/gth.h"

namespace ergodic {
namespace {

constexpr int kFactorisations = 100;
constexpr int kSolves = 20;
constexpr double kRelativeWidth = 1e-12;

}  // namespace

Bracket perron_deficit(const Matrix& entries, const Vector& deficits,
                       const Execution& execution) {
  Bracket bracket{deficits.minCoeff(), deficits.maxCoeff()};
  const auto narrow = [&] {
    return bracket.upper - bracket.lower <= kRelativeWidth * bracket.upper;
  };
  // M is rescaled by the current v, so that v is always a vector of ones and
  // `exits` is (I - M) v less the shift.
  Matrix rates = entries;
  Vector exits = deficits;
  double shift = 0;
  for (int round = 0; round < kFactorisations && !narrow(); ++round) {
    const double more = 0.99 * exits.minCoeff();
    shift += more;
    exits.array() -= more;
    const Gth factors(rates, exits, execution);
    Vector v = Vector::Ones(exits.size());
    for (int solve = 0; solve < kSolves && !narrow(); ++solve) {
      const Vector next = factors.solve(v);
      const double top = next.maxCoeff();
      // Rescaling the rates brings the entries of v back into range.
      if (!next.allFinite() || !(next.minCoeff() > 1e-150 * top)) break;
      exits = v.cwiseQuotient(next);
      bracket.lower = std::max(bracket.lower, shift + exits.minCoeff());
      bracket.upper = std::min(bracket.upper, shift + exits.maxCoeff());
      v = next / top;
    }
    rates = v.cwiseInverse().asDiagonal() * rates * v.asDiagonal();
  }
  return bracket;
}

}  // namespace ergodic
