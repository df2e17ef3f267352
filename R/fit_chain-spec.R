# How a fit was made: its `spec`, from the arguments of fit_chain().

# Pairs of arguments that cannot be used together, and why.
clashing_arguments <- list(
  c("continuous", "order", "In continuous time there is no previous step."),
  c("continuous", "prior", "Pseudo-counts have no times."),
  c(
    "continuous", "connected",
    "Dropping the moves out of a class would bias the rates within it."
  ),
  c(
    "continuous", "reversible",
    "Only chains in discrete time are fitted under detailed balance. Rates whose
     `allowed` moves go both ways and form no loop are reversible anyway."
  ),
  c("reversible", "order", "Detailed balance is imposed on order 1 only."),
  c("reversible", "prior", "Dirichlet rows are not reversible."),
  c("reversible", "absorbing", "A reversible chain leaves what it enters."),
  c("formula", "by", "For an effect in each group, use an interaction."),
  c("formula", "order", "Keep the last state as a covariate instead."),
  c("formula", "prior", "Pseudo-counts have no covariates."),
  c("formula", "reversible", "Detailed balance is imposed on one matrix only."),
  c("connected", "absorbing", "An absorbing state is a class of its own.")
)

# Refuses the arguments in `spec`, with the user's `absorbing`, if they clash,
# or if they do not suit a `latent` (logical) fit.
check_combination <- function(spec, absorbing, latent = FALSE) {
  used <- c(
    unlist(spec[c("continuous", "reversible", "connected")]),
    order = spec$order > 1L, prior = has_prior(spec),
    absorbing = length(absorbing) > 0L, by = !is.null(spec$by),
    formula = !is.null(spec$formula)
  )
  unsuited <- used[c("order", "by", "prior", "reversible", "connected")] &
    latent
  if (any(unsuited)) {
    abort(
      "A hidden chain or a mixture takes no {.arg {names(which(unsuited))}}.",
      "combination"
    )
  }
  for (clash in clashing_arguments) {
    if (all(used[clash[1:2]])) {
      abort(c(
        "{.arg {clash[1L]}} cannot be combined with {.arg {clash[2L]}}.",
        i = "{gsub('\\\\s+', ' ', clash[3L])}"
      ), "combination")
    }
  }
}

# `spec` with the `formula`, `effects` and `breaks` among the user's `settings`
# (list), any formula for `membership`, and the `keys` of both in the data `x`.
with_formula <- function(spec, settings, x, membership) {
  formula <- settings$formula
  keys <- if (!is.null(formula)) formula_keys(formula, x)
  breaks <- check_breaks(settings$breaks)
  if (!is.null(breaks)) {
    formula <- with_period_function(formula %||% stats::as.formula(
      "~ 1", baseenv()
    ), breaks)
    # Breaks that no term can follow are those of periods in time.
    if (!any(c("time", settings$running) %in% keys)) {
      formula <- stats::update(formula, ~ . + period(time))
      keys <- c(keys, "time")
    }
  }
  if (length(keys) == 0L) formula <- NULL
  if (is.null(formula) && !is.null(settings$effects)) {
    abort("{.arg effects} needs a {.arg formula} with some terms.", "formula")
  }
  members <- if (!is.null(membership)) formula_keys(membership, x, "membership")
  c(spec, Filter(length, list(
    formula = formula, effects = settings$effects, breaks = breaks,
    membership = if (length(members) > 0L) membership,
    keys = union(keys, members)
  )))
}

# The names of all the keys of a fit under `spec`, or NULL.
spec_keys <- function(spec) {
  spec$by %||% spec[["keys"]]
}

# `spec` with the user's `allowed` and `absorbing`, and with its `prior`, all
# matched to the states of `sample` (from read_sample()) and checked against its
# moves.
match_spec <- function(spec, allowed, absorbing, sample) {
  counts <- sample$counts
  states <- counts$states
  if (!is.null(dim(spec$prior)) || isS4(spec$prior) || is.list(spec$prior)) {
    spec$prior <- state_table(spec$prior, "prior", states)
  } else {
    check_number(spec$prior, 0, 1e15, arg = "prior")
    if (any(names(spec$prior) %in% states)) {
      abort(c(
        "One number as {.arg prior} is for every move, so it names no state.",
        i = "To give some moves more, use a matrix."
      ), "shape")
    }
  }
  timed <- counts$recording$timed
  spec["timed"] <- list(if (!isFALSE(timed)) timed)
  spec$filtered <- sample$filters && !spec$continuous
  if (is.list(sample$paths) && !is.null(sample$paths$weights)) {
    spec$n_weighted <- sum(sample$paths$weights > 0)
  }
  absorbing <- absorbing %||% counts$recording$absorbing
  fixed <- absorbing_rows(absorbing, "absorbing", counts)
  if (is.character(timed) && is.null(allowed)) {
    unleft <- setdiff(which(states %in% timed), left_states(counts$cells))
    fixed <- union(fixed, unleft)
  }
  if (!is.null(allowed)) {
    allowed <- allowed_moves(allowed, states, fixed, spec)
    check_moves_allowed(counts, allowed, sample$filters && !isTRUE(timed))
    fixed <- which(rowSums(allowed) == diag(allowed))
  }
  stated <- !is.null(c(allowed, absorbing)) || length(fixed) > 0L
  spec[c("allowed", "absorbing")] <- list(
    allowed, if (stated) states[sort(fixed)]
  )
  spec
}

# `x` (the user's matrix, the argument `arg`) with `states` (character) on both
# sides. One without labels is taken to be in their order.
state_table <- function(x, arg, states) {
  table <- entry_table(x, arg)
  named <- !is.null(unlist(dimnames(table)))
  if (!named && any(dim(table) != length(states))) {
    abort(c(
      "{.arg {arg}} must have a row and a column for each state.",
      x = "It is {nrow(table)} by {ncol(table)}, for
           {count_of(length(states), 'state')}.",
      i = "Declare any state that the data never show in {.arg states}."
    ), "shape")
  }
  if (named && nrow(table) != ncol(table) && min(dim(table)) == 1L) {
    abort(c(
      "{.arg {arg}} must have a row and a column for each state.",
      x = "It is {nrow(table)} by {ncol(table)}."
    ), "shape")
  }
  table <- square_table(table, arg, if (!named) states)
  at <- match_states(states, rownames(table), "x", paste0("`", arg, "`"))
  match_states(rownames(table), states, arg, "`x`")
  table[at, at, drop = FALSE]
}

# The positions of `labels` (the argument `arg`), which `counts` must not leave.
absorbing_rows <- function(labels, arg, counts) {
  if (length(labels) == 0L) {
    return(integer())
  }
  rows <- match_states(check_labels(labels, arg), counts$states, arg, "`x`")
  left <- counts$states[intersect(rows, left_states(counts$cells))]
  if (length(left) > 0L) {
    abort(c(
      "{.arg x} has moves out of {list_labels(left)}.",
      i = "A state in {.arg {arg}} is never left. If those moves are errors, end
           each path where it first enters the state."
    ), "states")
  }
  rows
}

# The user's `allowed` as a logical matrix on `states` (character), with no way
# out of the `fixed` (positions). In continuous time its diagonal is TRUE.
allowed_moves <- function(allowed, states, fixed, spec) {
  if (is.matrix(allowed) && is.numeric(allowed) && !all(allowed %in% 0:1)) {
    abort(c(
      "{.arg allowed} must be a logical matrix, or one of 0 and 1.",
      i = "For the moves that a matrix of chances or rates has, give
           {.code allowed = x > 0}."
    ), "entries")
  }
  check_dense_size(length(states), "A pattern of allowed moves", 3)
  allowed <- as.matrix(state_table(allowed, "allowed", states)) > 0
  allowed[fixed, ] <- FALSE
  diag(allowed)[if (spec$continuous) TRUE else fixed] <- TRUE
  stuck <- states[rowSums(allowed) == 0]
  if (length(stuck) > 0L) {
    abort(c(
      "{.arg allowed} has no move at all from {list_labels(stuck)}.",
      i = "In discrete time a stay is a move too. Allow it on the diagonal."
    ), "allowed")
  }
  if (spec$reversible && any(allowed & !t(allowed))) {
    abort(c(
      "With {.arg reversible}, {.arg allowed} must allow each move both ways.",
      x = "It allows only one way of
           {list_moves(matrix_cells(allowed & !t(allowed)), states)}."
    ), "allowed")
  }
  allowed
}

# Refuses the moves of `counts` that `allowed` (logical matrix) rules out. If
# they are `indirect` (logical), a unit may make any number between two records.
check_moves_allowed <- function(counts, allowed, indirect) {
  possible <- if (indirect) {
    reachable(allowed | diag(nrow(allowed)))
  } else {
    allowed
  }
  cells <- counts$cells
  cells <- take_rows(cells, !possible[cbind(cells$from, cells$to)])
  if (nrow(cells) > 0L) {
    abort(c(
      if (indirect) {
        "{.arg x} has visits that no sequence of {.arg allowed} moves can join."
      } else {
        "{.arg x} has moves that {.arg allowed} forbids."
      },
      x = "Found {list_moves(cells, counts$states)}:
           {count_of(sum(cells$n), 'time')} in all.",
      i = "Correct the data, or allow more. Rows are from, and columns to."
    ), "allowed")
  }
}

# For `allowed` (logical matrix, TRUE on its diagonal), can each row's state
# lead to each column's?
reachable <- function(allowed) {
  further <- allowed %*% allowed > 0
  if (all(further == allowed)) allowed else reachable(further)
}

# `spec` (from match_spec()) on only some of its `states` (character).
restrict_spec <- function(spec, states) {
  for (field in c("prior", "allowed")) {
    if (!is.null(dim(spec[[field]]))) {
      spec[[field]] <- spec[[field]][states, states, drop = FALSE]
    }
  }
  spec["absorbing"] <- list(spec$absorbing[spec$absorbing %in% states])
  spec
}

abort_no_logs <- function() {
  abort("This fit has no {.arg formula}, so there is no log to
         {.arg exponentiate}.")
}
