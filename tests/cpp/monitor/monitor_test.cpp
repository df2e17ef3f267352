#include "core/monitor/monitor.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ergodic {
namespace {

SparseRows two_states() {
  SparseRows chain;
  for (const double stay : {0.9, 0.3}) {
    chain.add(0, stay);
    chain.add(1, 1 - stay);
    chain.close_row();
  }
  return chain;
}

// The exact mean evidence after `moves` more moves from `from`.
double mean_evidence(const SparseRows& chain, const MonitorSettings& settings,
                     MonitorState state, int from, int moves) {
  if (moves == 0) {
    return std::exp(ChainMonitor(chain, settings, state).log_evidence());
  }
  double mean = 0;
  for (int to = 0; to < 2; ++to) {
    MonitorState next = state;
    ChainMonitor(chain, settings, next).observe(from, to);
    mean += chain.values[2 * from + to] *
            mean_evidence(chain, settings, next, to, moves - 1);
  }
  return mean;
}

TEST(Monitor, TheEvidenceIsAMartingale) {
  const SparseRows chain = two_states();
  const MonitorSettings settings{20, 1, 0};
  EXPECT_NEAR(mean_evidence(chain, settings,
                            ChainMonitor::fresh(chain, settings), 0, 10),
              1, 1e-12);
}

// The exact mean evidence after `moves` more moves, under `rows` that have two
// regimes. These alternate, and share one stratum or have one each.
double mean_tilted_evidence(const SparseRows& rows, const StrataShape& shape,
                            MonitorState state, int from, int moves) {
  const MonitorSettings settings{20, 1, 0};
  if (moves == 0) {
    return std::exp(
        Monitor<TiltedProcess>(shape, settings, state).log_evidence());
  }
  const int regime = moves % 2;
  const int context = 2 * regime + from;
  double mean = 0;
  for (int cell = rows.begin(context); cell < rows.end(context); ++cell) {
    MonitorState next = state;
    Monitor<TiltedProcess>(shape, settings, next)
        .observe({from, regime % shape.strata, &rows, context, cell});
    mean +=
        rows.values[cell] *
        mean_tilted_evidence(rows, shape, next, rows.columns[cell], moves - 1);
  }
  return mean;
}

TEST(Monitor, TiltedEvidenceIsAMartingaleAcrossContexts) {
  SparseRows rows = two_states();
  rows.add(0, 0.02);
  rows.add(1, 0.98);
  rows.close_row();
  rows.add(0, 1);
  rows.close_row();
  for (const int strata : {1, 2}) {
    const StrataShape shape{2, strata};
    const MonitorState fresh = Monitor<TiltedProcess>::fresh(shape, {20, 1, 0});
    EXPECT_NEAR(mean_tilted_evidence(rows, shape, fresh, 0, 12), 1, 1e-12);
  }
}

TEST(Monitor, ADetectorsMeanEvidenceIsTheWeightHandedOut) {
  const SparseRows chain = two_states();
  for (const std::int64_t spacing : {1, 2}) {
    const MonitorSettings settings{1e30, spacing, 2};
    EXPECT_NEAR(mean_evidence(chain, settings,
                              ChainMonitor::fresh(chain, settings), 1, 12),
                12, 1e-10);
  }
}

TEST(Monitor, ADetectorsThresholdAllowsForItsSpacing) {
  for (const double run_length : {2.0, 500.0, 1e12}) {
    const MonitorSettings settings = MonitorSettings::for_run_length(
        EProcess::size(two_states()), run_length);
    EXPECT_GE(settings.threshold - static_cast<double>(settings.spacing),
              run_length);
    EXPECT_LE(settings.threshold, 1.05 * run_length + 1);
    EXPECT_GE(settings.n_processes(), 6);
    EXPECT_LE(settings.n_processes(), 20);
  }
}

TEST(Monitor, TheEvidenceNeverOverflowsAndTheTraceStaysShort) {
  const SparseRows chain = two_states();
  const MonitorSettings settings{20, 1, 0};
  MonitorState state = ChainMonitor::fresh(chain, settings);
  ChainMonitor monitor(chain, settings, state);
  for (int i = 0; i < 200000; ++i) monitor.observe(0, 1);
  EXPECT_NEAR(monitor.log_evidence(), 200000 * std::log(10.0), 30);
  EXPECT_EQ(state.trace.size(), 200000U / 512);
  EXPECT_GT(state.alarm_time, 0);
}

}  // namespace
}  // namespace ergodic
