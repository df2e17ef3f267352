# Answers straight from a large dense matrix, without a search of its graph.
# Each takes `chain` (ergodic_chain) and `solver` (from new_solver()), and gives
# NULL where the general route is needed.

# Is `chain` dense? Its `copies` (number) are refused if they do not fit, as the
# general route would need more.
suits_shortcut <- function(chain, copies = 1) {
  dense <- is.matrix(chain$matrix)
  if (dense && 8 * length(chain$matrix) > small_copy && !is_thin(chain)) {
    check_dense_size(length(chain$states), "An elimination", copies)
  }
  dense
}

# The answer of `binding` (function) for `chain` and `...`. The core's sweeps
# take no copy, so on a large chain they get a try before memory is asked for.
sweep_or_eliminate <- function(binding, chain, solver, ...) {
  solve <- function(solver) core(binding(chain$matrix, ..., solver))
  if (is.matrix(chain$matrix) && 8 * length(chain$matrix) > small_copy) {
    swept <- solve(replace(solver, "max_bytes", 0))
    if (!is.null(swept)) {
      return(swept)
    }
  }
  if (suits_shortcut(chain)) solve(solver)
}

shortcut_stationary <- function(chain, solver) {
  sweep_or_eliminate(cpp_shortcut_stationary, chain, solver)
}

# `target` and `avoid` (integer) hold positions.
shortcut_times <- function(chain, target, solver) {
  sweep_or_eliminate(cpp_shortcut_times, chain, solver, target)
}

shortcut_committor <- function(chain, target, avoid, solver) {
  if (length(avoid) > 0L) {
    sweep_or_eliminate(cpp_shortcut_committor, chain, solver, target, avoid)
  }
}

shortcut_pairs <- function(chain, solver) {
  if (suits_shortcut(chain)) core(cpp_shortcut_pairs(chain$matrix, solver))
}

shortcut_kemeny <- function(chain, solver) {
  if (suits_shortcut(chain, 3)) core(cpp_shortcut_kemeny(chain$matrix, solver))
}

# It applies where each closed class is one state, and there are several.
shortcut_absorption <- function(chain, solver) {
  x <- chain$matrix
  if (!suits_shortcut(chain)) {
    return(NULL)
  }
  ends <- which(diag(x, names = FALSE) == 1)
  ends <- ends[rowSums(x[ends, , drop = FALSE] > 0) == 1]
  chances <- if (length(ends) > 1L) core(cpp_shortcut_entry(x, ends, solver))
  if (!is.null(chances)) {
    dimnames(chances) <- list(chain$states[-ends], chain$states[ends])
  }
  chances
}
