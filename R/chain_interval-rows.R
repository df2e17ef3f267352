# The rows around those of a fit in discrete time.

# The neighbours of `fit`, which does not vary, as in rate_source(). No move
# out of the `fixed` states (positions) is tried, and `most` is a number of
# moves.
row_source <- function(fit, level, fixed, most) {
  evidence <- row_evidence(fit)
  cells <- evidence$cells
  units <- evidence$units
  build <- row_builder(fit)
  # A weight under 1 would be next to nothing in most draws. It is drawn as one
  # move of that weight, and tried at its limit too.
  shape <- pmax(cells$free, 1)
  list(
    last_unit = max(units$unit, 0),
    draw = function(shares) {
      n <- cells$free * stats::rgamma(length(shape), shape, shape)
      if (!is.null(units)) {
        weights <- units$weight * shares[units$unit]
        n <- n + sum_by(weights, units$cell, length(n))
      }
      build(cells$from, cells$to, n)
    },
    probe = function(from, to, value) {
      at <- match(TRUE, cells$from == from & cells$to == to, nrow(cells) + 1L)
      build(
        replace(cells$from, at, from), replace(cells$to, at, to),
        replace(cells$n, at, value)
      )
    },
    moves = rare_moves(fit, evidence, level, fixed, most)
  )
}

# What the rows of `fit` rest on. `cells` has the weight `n` of each move, the
# part of it that is `free` of the `units` (data frame or NULL), and its `count`
# in a sample of independent moves. Each row has such a sample's `size`.
row_evidence <- function(fit) {
  n_rows <- nrow(fit$matrix)
  if (!inherits(fit, "ergodic_fit")) {
    size <- unname(replace(fit[["n"]], is.na(fit[["n"]]), 0))
    cells <- matrix_cells(fit$matrix)
    cells$count <- cells$value * size[cells$from]
    cells$n <- cells$free <- cells$value * pmax(size, 1)[cells$from]
    return(list(cells = cells, size = size))
  }
  spec <- fit_spec(fit)
  seen <- fit_cells(fit)
  seen <- list(
    from = seen$from, to = seen$to, n = seen$weight / fit$counts$lag %||% 1
  )
  cells <- seen
  if (has_prior(spec)) cells <- Map(c, cells, prior_cells(spec, fit$states))
  if (!spec$reversible) {
    # A row without data keeps what the fit gave it, with the weight of one
    # move.
    given <- matrix_cells(fit$matrix)
    cells <- Map(c, cells, take_rows(given, !given$from %in% cells$from))
  }
  cells <- sum_rows(cells)
  at <- match_cells(seen, cells, length(fit$states))
  weight <- replace(numeric(nrow(cells)), at, seen$n)
  size <- total <- sum_by(seen$n, seen$from, n_rows)
  units <- fit[["units"]]
  cells$free <- cells$n
  if (!is.null(units)) {
    units$cell <- match_cells(units, cells, length(fit$states))
    cells$free <- pmax(cells$n - weight, 0)
    # Kish's effective number of units, as if each one's moves were all alike.
    own <- total_moves(units, c("from", "unit"))
    size <- total^2 / pmax(sum_by(own$weight^2, own$from, n_rows), 1e-300)
  }
  cells$count <- weight * (size / pmax(total, 1e-300))[cells$from]
  list(cells = cells, size = size, units = units)
}

# A function that gives the known model of the kind of `fit` whose moves `from`
# and `to` (positions) have the weights `n`.
row_builder <- function(fit) {
  known <- as_known(fit)
  spec <- fit[["spec"]]
  if (isTRUE(spec$reversible)) {
    return(function(from, to, n) {
      moves <- list(from = from, to = to, n = n)
      as_known(fit_rows(moves, known$states, spec, pooled = known))
    })
  }
  blank <- if (!is_sparse(known$matrix)) 0 * known$matrix
  function(from, to, n) {
    x <- if (is.null(blank)) {
      cells_matrix(from, to, n, known$states, sparse = TRUE)
    } else {
      replace(blank, cbind(from, to), n)
    }
    replace(known, "matrix", list(x / row_sums(x)))
  }
}

# The allowed moves of `fit` that were seen at most three times, given its
# `evidence` (from row_evidence()). Each has the weight, as `value`, that puts
# its share of the row at Clopper and Pearson's upper limit.
rare_moves <- function(fit, evidence, level, fixed, most) {
  size <- length(fit$states)
  cells <- evidence$cells
  rows <- which(!latest_states(seq_along(evidence$size), size) %in% fixed)
  allowed <- fit[["spec"]]$allowed
  moves <- candidate_moves(rows, size, allowed, fixed, most)
  at <- match_cells(moves, cells, size)
  count <- replace(cells$count[at], is.na(at), 0)
  weight <- replace(cells$n[at], is.na(at), 0)
  rest <- sum_by(cells$n, cells$from, nrow(fit$matrix))[moves$from] - weight
  others <- pmax(evidence$size[moves$from] - count, 0)
  rare <- which(count < 3.5 & rest > 1e-9 * weight)
  left <- stats::qbeta((1 - level) / 2, others[rare], count[rare] + 1)
  value <- rest[rare] * (1 - left) / pmax(left, 1e-9)
  list(
    from = moves$from[rare], to = moves$to[rare],
    value = pmax(value, weight[rare]), seen = count[rare] >= 0.5
  )
}

# The `allowed` (matrix or NULL) moves from `rows` (positions) to `size`
# (number) states. If they are very many, a sample of over `most` (number), of
# which half go `toward` (positions) those states.
candidate_moves <- function(rows, size, allowed, toward, most) {
  if (!is.null(allowed)) {
    moves <- matrix_cells(allowed[latest_states(rows, size), , drop = FALSE])
    return(list(from = rows[moves$from], to = moves$to))
  }
  if (length(rows) * as.double(size) <= max(1e5, 4 * most)) {
    to <- rep(seq_len(size), length(rows))
    return(list(from = rep(rows, each = size), to = to))
  }
  pick <- function(x, n) x[sample.int(length(x), n, replace = TRUE)]
  to <- c(pick(seq_len(size), 2 * most), if (length(toward) > 0L) {
    pick(toward, 2 * most)
  })
  list(from = pick(rows, length(to)), to = to)
}
