# The error of estimated chances, and the rows around them. Each row is drawn
# from Dirichlet's distribution, with the counts of independent moves that would
# give its error.

# parameters() of a chain of any order. Each chance also has the `weight` of its
# moves, and the `most` independent moves that it can be worth.
row_parameters <- function(model) {
  if (is_fit(model)) {
    cells <- fit_cells(model)
    if (model$spec$reversible) cells <- fitted_cells(model, cells)
    cells[c("n", "weight")] <- cells[c("n", "weight")] /
      (model$counts$lag %||% 1)
    from <- model$states[latest_states(cells$from, length(model$states))]
    cells <- take_rows(cells, !from %in% model$spec$absorbing)
  } else {
    cells <- matrix_cells(model$matrix)
    cells$n <- cells$weight <- cells$value * unname(model[["n"]])[cells$from]
    cells <- take_rows(cells, which(cells$n > 0))
  }
  total <- function(x) sum_by(x, cells$from, nrow(model$matrix))[cells$from]
  value <- cells$weight / total(cells$weight)
  list(
    from = cells$from, to = cells$to, value = value, weight = cells$weight,
    most = value * total(cells$n), bread = 1 / cells$weight,
    root = 1 / sqrt(cells$weight)
  )
}

# The `cells` of the reversible `fit`, with the counts that it expects.
fitted_cells <- function(fit, cells) {
  fitted <- matrix_cells(fit$matrix)
  for (name in c("n", "weight")) {
    fitted[[name]] <- fitted$value *
      sum_by(cells[[name]], cells$from, nrow(fit$matrix))[fitted$from]
  }
  take_rows(fitted, fitted$n > 0)
}

# neighbours() of a chain of any order.
row_neighbours <- function(model, basis, wanted) {
  cells <- row_evidence(model, basis)
  build <- row_builder(model)
  # A count under 1 would be next to nothing in most draws. It is drawn as one
  # move of that weight, and tried at its limit too.
  cells$shape <- pmax(cells$count + cells$given, 1)
  moves <- if (wanted$most > 0) rare_moves(model, cells, wanted)
  if (wanted$unseen) cells <- rbind(cells, unseen_moves(model, cells, wanted))
  at <- match_cells(basis, cells, length(model$states))
  list(
    centre = if (wanted$unseen) {
      build(cells$from, cells$to, cells$n)
    } else {
      as_known(model)
    },
    draw = function(noise) {
      n <- cells$n * stats::rgamma(nrow(cells), cells$shape, cells$shape)
      if (!is.null(noise)) n[at] <- n[at] * exp(pmin(noise, 50))
      build(cells$from, cells$to, pmax(n, 1e-100))
    },
    probe = function(i) {
      from <- moves$from[i]
      to <- moves$to[i]
      at <- match(TRUE, cells$from == from & cells$to == to, nrow(cells) + 1L)
      build(
        replace(cells$from, at, from), replace(cells$to, at, to),
        replace(cells$n, at, moves$value[i])
      )
    },
    to = moves$to, seen = moves$seen
  )
}

# What the rows of `model` rest on, given its `basis`: a data frame with the
# weight `n` of each move, the `count` of independent moves that its data are
# worth, and what is `given` by a prior or for want of data.
row_evidence <- function(model, basis) {
  spec <- model[["spec"]]
  given <- list(from = integer(), to = integer(), n = numeric())
  if (!is.null(spec) && has_prior(spec)) {
    given <- prior_cells(spec, model$states)
  }
  if (!isTRUE(spec$reversible)) {
    # A row without data keeps what the fit gave it, with the weight of one
    # move.
    own <- matrix_cells(model$matrix)
    given <- Map(
      c, given, take_rows(own, !own$from %in% c(basis$from, given$from))
    )
  }
  cells <- sum_rows(Map(c, given, basis[c("from", "to", "weight")]))
  at <- match_cells(basis, cells, length(model$states))
  cells$count <- replace(numeric(nrow(cells)), at, 1 / basis$root^2)
  cells$given <- replace(cells$n, at, pmax(cells$n[at] - basis$weight, 0))
  cells
}

# A function that gives the known model of the kind of `fit` whose moves `from`
# and `to` (positions) have the weights `n`.
row_builder <- function(fit) {
  known <- as_known(fit)
  spec <- fit[["spec"]]
  if (isTRUE(spec$reversible)) {
    return(function(from, to, n) {
      moves <- list(from = from, to = to, n = n)
      inherit_from(as_known(fit_rows(moves, known$states, spec, known)), known)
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

# The allowed moves of `model` out of the rows that `wanted` leaves open, each
# with its `count` and weight `n` among `cells` (from row_evidence()), and with
# the `size` and the `total` of its row in those.
open_moves <- function(model, cells, wanted) {
  size <- length(model$states)
  n_rows <- nrow(model$matrix)
  rows <- which(!latest_states(seq_len(n_rows), size) %in% wanted$fixed)
  moves <- list2DF(candidate_moves(
    rows, size, model[["spec"]]$allowed, wanted$fixed, max(wanted$most, 1e4)
  ))
  at <- match_cells(moves, cells, size)
  moves$count <- replace(cells$count[at], is.na(at), 0)
  moves$n <- replace(cells$n[at], is.na(at), 0)
  moves$size <- sum_by(cells$count, cells$from, n_rows)[moves$from]
  moves$total <- sum_by(cells$n, cells$from, n_rows)[moves$from]
  moves
}

# Those of open_moves() that were seen at most three times. Each has the weight,
# as `value`, that puts its share of the row at Clopper and Pearson's upper
# limit.
rare_moves <- function(model, cells, wanted) {
  moves <- open_moves(model, cells, wanted)
  moves <- take_rows(
    moves, moves$count < 3.5 & moves$total > (1 + 1e-9) * moves$n
  )
  left <- stats::qbeta(
    (1 - wanted$level) / 2, pmax(moves$size - moves$count, 0), moves$count + 1
  )
  value <- (moves$total - moves$n) * (1 - left) / pmax(left, 1e-9)
  list(
    from = moves$from, to = moves$to, value = pmax(value, moves$n),
    seen = moves$count >= 0.5
  )
}

# Rows like `cells` for those of open_moves() that were never seen. Together, a
# row's are worth a quarter of a move, and half of one more for each move that
# was seen just once: after Good and Turing, those tell how many may be missing.
unseen_moves <- function(model, cells, wanted) {
  moves <- open_moves(model, cells, wanted)
  moves <- take_rows(moves, moves$n == 0 & !duplicated(moves[c("from", "to")]))
  n_rows <- nrow(model$matrix)
  once <- tabulate(cells$from[cells$count > 0 & cells$count < 1.5], n_rows)
  shape <- ((0.25 + once / 2) / tabulate(moves$from, n_rows))[moves$from]
  list2DF(list(
    from = moves$from, to = moves$to,
    n = shape * moves$total / pmax(moves$size, 1), count = 0 * shape,
    given = shape, shape = shape
  ))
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

# nolint start: object_name_linter.
#' @export
parameters.ergodic_chain <- row_parameters

#' @export
parameters.ergodic_higher_order_chain <- row_parameters

#' @export
neighbours.ergodic_chain <- row_neighbours

#' @export
neighbours.ergodic_higher_order_chain <- row_neighbours
# nolint end
