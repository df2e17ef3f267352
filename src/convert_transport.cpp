#include "convert_transport.h"

#include <limits>
#include <string>
#include <utility>

namespace ergodic {
namespace {

// `cells` holds positions `from` and `to`, in order, and their counts `n`.
SparseRows as_count_rows(const Rcpp::List& cells, int n_states) {
  const std::vector<int> from = as_indices(cells["from"], n_states);
  const std::vector<int> to = as_indices(cells["to"], n_states);
  const Rcpp::NumericVector counts = cells["n"];
  const char* damaged = "The table of counts is damaged.";
  require(from.size() == to.size() &&
              from.size() == static_cast<std::size_t>(counts.size()),
          damaged);
  SparseRows rows;
  for (std::size_t i = 0; i < from.size(); ++i) {
    require(as_count(counts[i]) > 0 &&
                (i == 0 ||
                 std::pair(from[i - 1], to[i - 1]) < std::pair(from[i], to[i])),
            damaged);
    while (rows.n_states() < from[i]) rows.close_row();
    rows.add(to[i], counts[i]);
  }
  while (rows.n_states() < n_states) rows.close_row();
  return rows;
}

}  // namespace

ChainInput as_chain_input(const Rcpp::List& input) {
  const std::string source = input["source"];
  const int n_states = Rf_length(input["states"]);
  ChainInput result;
  if (source == "chain") {
    result.table = as_sparse_rows(input["table"]);
    require(result.table.n_states() == n_states, "The chain is damaged.");
  } else {
    result.source =
        source == "occupancy" ? Source::kOccupancy : Source::kTransitions;
    result.table = as_count_rows(input["table"], n_states);
  }
  result.start = as_index(input["start"], n_states);
  return result;
}

InputPair as_input_pair(const Rcpp::List& comparison) {
  InputPair data{as_chain_input(comparison["x"]),
                 as_chain_input(comparison["y"]),
                 {},
                 comparison["gamma"]};
  const Rcpp::NumericMatrix cost = comparison["unit_cost"];
  const int n = data.x.table.n_states();
  const int m = data.y.table.n_states();
  require(cost.nrow() == n && cost.ncol() == m, "The cost has a wrong shape.");
  require(data.gamma > 0 && data.gamma < 1, "The discount is out of range.");
  // The chain on pairs numbers its cells with an int.
  const double cells = (data.x.table.n_cells() + 1.0 * n) * m +
                       (data.y.table.n_cells() + 1.0 * m) * n;
  require(cells < std::numeric_limits<int>::max(),
          "These chains have more than 2^31 pairs of a state and a move.");
  data.cost.reserve(static_cast<std::size_t>(n) * m);
  for (int x = 0; x < n; ++x) {
    for (int y = 0; y < m; ++y) {
      require(cost(x, y) >= 0 && cost(x, y) <= 1, "A cost is out of range.");
      data.cost.push_back(cost(x, y));
    }
  }
  return data;
}

ChainPair as_chain_pair(const Rcpp::List& comparison,
                        const Execution& execution) {
  InputPair data = as_input_pair(comparison);
  return {estimate_chain(data.x, data.gamma, execution),
          estimate_chain(data.y, data.gamma, execution),
          std::move(data.cost),
          data.gamma,
          data.x.start,
          data.y.start};
}

Rcpp::NumericMatrix as_pair_matrix(const std::vector<double>& table,
                                   const ChainPair& chains) {
  Rcpp::NumericMatrix matrix(chains.x.n_states(), chains.y.n_states());
  for (int x = 0; x < chains.x.n_states(); ++x) {
    for (int y = 0; y < chains.y.n_states(); ++y) {
      matrix(x, y) = table[chains.pair(x, y)];
    }
  }
  return matrix;
}

}  // namespace ergodic
