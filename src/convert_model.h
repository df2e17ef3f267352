// Models and designs, from R to the core.
#pragma once

#include "convert.h"
#include "core/model/design.h"
#include "core/model/model.h"

namespace ergodic {

// The result of context_table() in R.
Model as_model(const Rcpp::List& table);

// The result of core_design() in R, for paths of `model`. Among its `regimes`,
// a negative number marks a move that is not seen.
Design as_design(const Rcpp::List& design, const Model& model);

}  // namespace ergodic
