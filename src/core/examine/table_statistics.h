// Statistics of observed against expected moves, each aimed at one kind of
// departure. Large values are the extreme ones.
//
// Counts are scaled as if they were Poisson's, since dated entries have no
// fixed totals. That only sets a scale, which the replicates calibrate.
#pragma once

#include <functional>
#include <vector>

#include "core/examine/residual_table.h"

namespace ergodic {

double pearson(const std::vector<TableCell>& cells);

// The largest log-likelihood ratio of one cell.
double largest_ratio(const std::vector<TableCell>& cells);

// The squared score for moves that are more or less common in proportion to
// direction(from, to).
double squared_score(const std::vector<TableCell>& cells,
                     const std::function<double(int, int)>& direction);

// The sum over the changes of state of the squared score for a linear trend
// along the strata. `moves` are those of the table, among `n_states`.
double trend_across(const std::vector<TableCell>& cells,
                    const SparseRows& moves, int n_states);

// About standard normal, by Wilson and Hilferty's cube root, so that strata of
// different sizes can be compared.
double stratum_score(const Deviance& deviance);

}  // namespace ergodic
