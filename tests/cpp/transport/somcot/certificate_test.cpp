#include "core/transport/somcot/certificate.h"

#include <gtest/gtest.h>

#include "core/transport/exact/exact.h"
#include "core/transport/somcot/iterates.h"
#include "transport/examples.h"

namespace ergodic::somcot {
namespace {

// The table allows every move, and its variables are random.
TEST(SomcotCertificate, HoldsWhateverTheIterates) {
  Stream stream(1, 0);
  for (int run = 0; run < 60; ++run) {
    const double gamma = run % 3 == 0 ? 0.3 : 0.95;
    ChainPair chains =
        examples::random_pair(1 + run % 5, 1 + run % 7, 0.3, gamma, stream);
    chains.start_y = run % 7 / 2;
    ChainPair support = chains;
    support.x = examples::random_chain(1 + run % 5, 1, stream);
    support.y = examples::random_chain(1 + run % 7, 1, stream);
    Saddle saddle(support, 0);
    if (run % 2 == 0) saddle.instructions = Instructions::kPortable;
    start_independent(saddle, support.x, support.y, 1, {});
    const double size = run % 4 == 0 ? 100 : 0.1;
    for (int lane = 0; lane < kLanes; ++lane) {
      for (Primal& entry : saddle.mu) {
        entry.value[lane] *= std::exp(5 * stream.normal());
      }
      for (Dual& dual : saddle.x_duals)
        dual.value[lane] = size * stream.normal();
      for (Dual& dual : saddle.y_duals)
        dual.value[lane] = size * stream.normal();
      for (Pair& pair : saddle.pairs) {
        pair.flow.value[lane] = size * stream.normal();
      }
    }
    const double exact = solve_exact(chains).by_start[chains.start()];
    for (const int sweeps : {1, 200}) {
      const Bounds bounds = certify(saddle, chains, sweeps, {});
      EXPECT_LE(bounds.lower, exact + 1e-10);
      EXPECT_GE(bounds.upper, exact - 1e-10);
    }
  }
}

// Two cycles have only one coupling: costs 0, 1, 0, 1 and so on.
TEST(SomcotCertificate, ClosesWhereThereIsNoChoice) {
  const ChainPair chains{
      examples::chain({{0, 1}, {1, 0}}), examples::chain({{1}}), {0, 1}, 0.9};
  Saddle saddle(chains, 0);
  start_independent(saddle, chains.x, chains.y, 1, {});
  const Bounds bounds = certify(saddle, chains, 1000, {});
  EXPECT_NEAR(bounds.lower, 0.9 / 1.9, 1e-4);
  EXPECT_NEAR(bounds.upper, 0.9 / 1.9, 1e-4);
}

}  // namespace
}  // namespace ergodic::somcot
