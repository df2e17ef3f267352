// The R side's description of two chains as the transport solvers' types.
#pragma once

#include "convert.h"
#include "core/transport/chain_pair.h"
#include "core/transport/exact/bootstrap.h"

namespace ergodic {

// The result of as_chain_input() in R.
ChainInput as_chain_input(const Rcpp::List& input);

// The result of new_comparison() in R.
InputPair as_input_pair(const Rcpp::List& comparison);

// The same, with each chain estimated from its input.
ChainPair as_chain_pair(const Rcpp::List& comparison,
                        const Execution& execution);

// A table by pair as a matrix with a row for each state of the first chain.
Rcpp::NumericMatrix as_pair_matrix(const std::vector<double>& table,
                                   const ChainPair& chains);

}  // namespace ergodic
