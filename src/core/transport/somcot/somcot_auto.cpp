#include "core/transport/somcot/somcot_auto.h"

#include <algorithm>
#include <cmath>

#include "core/transport/somcot/auto_rounds.h"

namespace ergodic {
namespace {

// The primal step starts under the first of these, and doubles up to the
// second.
constexpr double kLargestFirstStep = 0.1;
constexpr double kLargestStep = 1.6;
constexpr std::int64_t kFirstEpoch = 100;
// Restarts average every so many rounds. It is odd, so that a swing from one
// round to the next still averages out.
constexpr std::int64_t kRememberEvery = 5;
// The violation of the constraints, and the change between two epochs, at which
// to stop. Both are on the scale of the cost, where a hundredth is the aim.
constexpr double kNearlyFeasible = 0.01;
constexpr double kSettled = 2e-3;
// The independent start biases the estimate by about its entropy over the sum
// of the primal steps, so two epochs can agree by accident before this sum.
constexpr double kLeastStepSum = 600;

}  // namespace

SomcotResult somcot_auto(const ChainPair& chains, const AutoSettings& settings,
                         const Execution& execution) {
  AutoRounds rounds(chains, settings.method);
  Average average(chains);
  SomcotResult result;
  double eta = std::min(kLargestFirstStep, 1 - chains.gamma);
  double step_sum = 0;
  std::int64_t epoch = kFirstEpoch;
  std::int64_t done = 0;
  // The number of rounds is unknown, but is usually a few thousand.
  const Execution within{
      1, [&](double) {
        execution.report(1 - 1000 / (1000 + static_cast<double>(done)));
      }};
  while (done < settings.max_rounds && !result.converged) {
    // A short last epoch would give a worse average than a long one.
    const std::int64_t left = settings.max_rounds - done;
    if (left < 2 * epoch) epoch = left;
    for (std::int64_t round = 1; round <= epoch; ++round) {
      average.add(rounds.round(
          eta, round % kRememberEvery == 0 || round == epoch, within));
      const auto count = static_cast<double>(++done);
      if (round % ((epoch + 9) / 10) == 0 || round == epoch) {
        result.trace.push_back({count, average.distance()});
      }
      within.report(0);
    }
    const bool feasible = rounds.restart() <= kNearlyFeasible;
    const double previous = result.distance;
    average.finish(result);
    step_sum += eta * static_cast<double>(epoch);
    result.converged = feasible && step_sum >= kLeastStepSum &&
                       std::abs(result.distance - previous) <= kSettled;
    if (feasible && eta < kLargestStep) {
      eta = std::min(2 * eta, kLargestStep);
    } else {
      epoch *= 2;
    }
  }
  result.rounds = static_cast<double>(done);
  return result;
}

}  // namespace ergodic
