// Runs SOMCOT's rounds alone for somcot_speed.R, beside their two peers.
// [[Rcpp::depends(RcppEigen)]]
// [[Rcpp::plugins(cpp17)]]
#include <Rcpp.h>

#include <cstring>

#include "core/support/parallel.cpp"
#include "core/transport/discounted.cpp"
#include "core/transport/somcot/iterates.cpp"
#include "core/transport/somcot/rounds.cpp"
#include "core/transport/somcot/saddle.cpp"
#include "core/transport/somcot/steps.cpp"
#include "core/transport/split_system.cpp"
#include "transport/somcot/naive_somcot.h"

namespace {

using namespace ergodic;

constexpr double kGamma = 0.9;

SparseRows as_rows(const Rcpp::NumericMatrix& matrix) {
  SparseRows rows;
  for (int from = 0; from < matrix.nrow(); ++from) {
    for (int to = 0; to < matrix.ncol(); ++to) rows.add(to, matrix(from, to));
    rows.close_row();
  }
  return rows;
}

naive::Chain as_tables(const std::vector<somcot::MoveWeights>& moves) {
  naive::Chain chain;
  for (const somcot::MoveWeights& move : moves) {
    chain.occupancy.push_back(move.occupancy);
    chain.pull.push_back(move.pull);
  }
  return chain;
}

struct Race {
  explicit Race(const ChainPair& chains)
      : saddle(chains, 1e-6),
        plain(saddle.n(), saddle.m(), chains.cost, kGamma),
        steps(somcot::practical_steps(chains.n_pairs(), kGamma)) {
    somcot::start_independent(saddle, chains.x, chains.y, 1e-6, {});
    somcot::Rounds(saddle, 1).measure({});
  }

  somcot::Saddle saddle;
  naive::Somcot plain;
  somcot::Steps steps;
};

}  // namespace

// [[Rcpp::export]]
SEXP new_race(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& y,
              const std::vector<double>& cost) {
  return Rcpp::XPtr<Race>(new Race({as_rows(x), as_rows(y), cost, kGamma}));
}

// [[Rcpp::export]]
void tuned_rounds(SEXP pointer, int count, int threads) {
  Race& race = *Rcpp::XPtr<Race>(pointer);
  somcot::Rounds(race.saddle, threads)
      .run(count, [&](std::int64_t) { return race.steps; }, {});
}

// [[Rcpp::export]]
void plain_rounds(SEXP pointer, int count) {
  Race& race = *Rcpp::XPtr<Race>(pointer);
  const naive::Chain x = as_tables(race.saddle.x_moves);
  const naive::Chain y = as_tables(race.saddle.y_moves);
  for (int k = 0; k < count; ++k) race.plain.round(x, y, race.steps);
}

// [[Rcpp::export]]
void copies_of_mu(SEXP pointer, int count) {
  naive::Somcot& plain = Rcpp::XPtr<Race>(pointer)->plain;
  // A call through this pointer cannot be optimised away.
  void* (*volatile copy)(void*, const void*, std::size_t) = std::memcpy;
  for (int k = 0; k < count; ++k) {
    copy(plain.mu_sum.data(), plain.mu.data(), 8 * plain.mu.size());
  }
}
