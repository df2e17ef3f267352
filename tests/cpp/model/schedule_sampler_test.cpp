#include "core/model/schedule_sampler.h"

#include <gtest/gtest.h>

#include "fit.h"
#include "model/count_distribution.h"

namespace ergodic {
namespace {

CountDistribution draw_all(const Model& model, const Design& design) {
  const ScheduleSampler sampler(model, design);
  ScheduleSampler::Scratch scratch;
  CellCounts counts;
  CountDistribution seen;
  for (int i = 0; i < 30000; ++i) {
    Stream stream(5, i);
    sampler.draw(stream, counts, scratch, Worker{});
    ++seen[counts];
  }
  return seen;
}

double design_misfit(const Model& model, const Design& design) {
  return misfit(count_distribution(model, design), draw_all(model, design));
}

const Model kSeasons(rows_of({{0.7, 0.3}, {0.4, 0.6}, {0.1, 0.9}, {0.5, 0.5}}),
                     2, 2);
const Model kSecondOrder(rows_of({{0.7, 0.3}, {0.4, 0.6}, {0.1, 0.9}, {0, 1}}),
                         2, 4);

TEST(ScheduleSampler, FollowsTheRegimesOfOnePathThroughAGap) {
  EXPECT_LT(design_misfit(
                kSeasons,
                {{{1, 1, {3, 2, 2}}}, 0, {{0}, {1}, {1}, {0}, {1}, {0}, {0}}}),
            3.5);
}

TEST(ScheduleSampler, JoinsPathsWhoseSchedulesEndAlike) {
  const Design design{{{0, 2, {3}, 0, 0},
                       {1, 1, {3}, 0, 3},
                       {1, 2, {1}, 0, 2},
                       {0, 1, {1}, 0, 4},
                       {0, 4, {0}, 0, 3}},
                      0,
                      {{0}, {1}, {1}, {1}, {0}, {1}}};
  EXPECT_LT(design_misfit(kSeasons, design), 3.5);
}

TEST(ScheduleSampler, RemembersTheLastStates) {
  EXPECT_LT(design_misfit(kSecondOrder, {{{2, 1, {7}}}}), 3.5);
  EXPECT_LT(design_misfit(kSecondOrder, {{{0, 3, {3}}, {1, 2, {2}}}}), 3.5);
}

// Two latent normals are both negative with chance 1/4 + asin(rho) / (2 pi).
TEST(ScheduleSampler, SharesAShockBetweenRegimes) {
  const Model coins(rows_of({{0.5, 0.5}, {0, 1}, {0.5, 0.5}, {0, 1}}), 2, 2);
  const double same = 0.25 + 1.0 / 12;
  const CountDistribution chances{{{1, 0, 0, 1, 0, 0}, same},
                                  {{0, 1, 0, 0, 1, 0}, same},
                                  {{1, 0, 0, 0, 1, 0}, 0.5 - same},
                                  {{0, 1, 0, 1, 0, 0}, 0.5 - same}};
  const Design design{{{0, 1, {1}, 0, 0}, {0, 1, {1}, 0, 1}}, 0.5, {{0}, {1}}};
  EXPECT_LT(misfit(chances, draw_all(coins, design)), 3.5);
}

}  // namespace
}  // namespace ergodic
