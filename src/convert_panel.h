// Processes and panels, from R to the core.
#pragma once

#include "convert_dense.h"
#include "core/panel/panel.h"
#include "core/panel/process.h"

namespace ergodic {

// The result of new_process() in R, at its parameters.
Process as_process(const Rcpp::List& process);
Vector as_theta(const Rcpp::List& process);

// The data in the result of new_panel() in R, and its plan.
Panel as_panel(const Rcpp::List& panel, const Process& process);
Plan as_plan(const Rcpp::List& panel, const Process& process);

}  // namespace ergodic
