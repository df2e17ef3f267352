#' Shrink a chain by merging states
#'
#' Merges states into groups, and gives the chain on the groups with a certified
#' bound on what that loses. By default it finds the fewest groups that lose
#' nothing of `values`. Give one of `groups`, `k` or `tolerance` to trade
#' accuracy for size.
#'
#' A group's row and value are the plain means of those of its states. The
#' `error` bounds the [bisimulation_distance()] from any state to its group,
#' with the difference of values as the cost. So from any start, the expected
#' value of \eqn{(1 - \gamma) \sum_t \gamma^t v(X_t)} differs between the two
#' chains by at most `error`. It says nothing of the long run, such as the
#' stationary distribution, unless the lumping is exact.
#'
#' @section Exact lumping:
#' A lumping is exact if the states of each group have one value, and the same
#' chance of moving into each group. The group of the state is then itself a
#' Markov chain, from any start. The coarsest is found by splitting the sets of
#' equal value, in time about linear in the number of moves, so a sparse chain
#' may have millions of states.
#'
#' Values count as equal within a relative 1e-15, and chances within about a
#' relative 1e-12. What that hides is still counted in `error`, except that an
#' error under 1e-12 of the range of the values is given as zero.
#'
#' @section Approximate lumping:
#' With `k` or `tolerance`, the chain is first lumped exactly. What is left is
#' clustered in a few ways by its distances from itself. One exact solve
#' certifies each candidate, and the best is kept. The error is guaranteed, but
#' other groups may do better, and one more group does not always help. The
#' memory grows as the square of the number of exact groups, which limits them
#' to about 3,000 in a sparse chain, and 350 in a dense one.
#'
#' If given `groups` are too large for a solve, the error is bounded from the
#' spread of values and of rows within groups, and a warning says so.
#'
#' @param chain A chain, or anything that [markov_chain()] takes.
#' @param values What must be kept of each state: a vector, named by state or in
#'   the order of the states. Numbers and logicals cost their absolute
#'   difference. Text and factors cost 1 where they differ, and a group takes
#'   the commonest. With `groups` it may be left out: each state's value is then
#'   its group.
#' @param groups The groups to use: a vector with a group for each state, like
#'   `values`, or a list with the states of each group.
#' @param k Whole number: the number of groups to find.
#' @param tolerance Number, in the units of `values`: find few groups whose
#'   error is at most this.
#' @param gamma Number strictly between 0 and 1: the discount of the error.
#' @param threads Whole number: the most threads to use. The result does not
#'   depend on it.
#'
#' @return An `ergodic_lumping`, a list with:
#'   * `chain`: the chain on the groups. It starts where the original does.
#'   * `groups`: a factor, named by state, whose levels are the states of
#'     `chain`. Groups that were found are numbered by their first states.
#'   * `values`: the value of each group.
#'   * `error`, the largest of `errors`, which has the bound for each state.
#'   * `exact`: whether the lumping is exact.
#'   * `state_values`, `gamma` and `notes`.
#'
#'   See [lumping_methods] for tables and plots.
#' @references Valmari, A. and Franceschinis, G. (2010). Simple O(m log n) time
#'   Markov chain lumping. *Tools and Algorithms for the Construction and
#'   Analysis of Systems*, 38-52.
#' @seealso [nearest_chain()] to fit a small chain of a given form.
#' @examples
#' # A walk round a ring of 12 states, which pays in the first.
#' ring <- (diag(12)[c(2:12, 1), ] + diag(12)[c(12, 1:11), ]) / 2
#' pay <- c(1, rep(0, 11))
#' lump_states(ring, pay)
#' lump_states(ring, pay, k = 4)
#' lump_states(ring, pay, tolerance = 0.05)$groups
#' lump_states(ring, groups = rep(c("odd", "even"), 6))$chain
#' @export
lump_states <- function(chain, values = NULL, groups = NULL, k = NULL,
                        tolerance = 0, gamma = 0.9,
                        threads = getOption("ergodic.threads", 2L)) {
  chain <- as_chain(chain)
  tolerance <- check_number(tolerance, 0)
  asked <- c(
    groups = !is.null(groups), k = !is.null(k), tolerance = tolerance > 0
  )
  if (sum(asked) > 1L) {
    abort(c(
      "Only one of {.arg groups}, {.arg k} and {.arg tolerance} can be used.",
      x = "Found {.arg {names(which(asked))}}."
    ), "conflict")
  }
  if (!is.null(k)) k <- check_whole(k, 1, length(chain$states))
  if (!is.null(groups)) groups <- check_lumps(groups, chain$states)
  problem <- list(
    chain = chain, values = check_values(values %||% groups, chain$states),
    gamma = check_probability(gamma), threads = check_whole(threads, 1, 1024)
  )
  check_matrix_memory(chain$matrix, "Lumping", 45, per_state = 120)
  merged <- if (!is.null(groups)) {
    merge_given(problem, as.integer(groups))
  } else if (!is.null(k)) {
    merge_to_size(problem, k)
  } else if (tolerance > 0) {
    merge_to_tolerance(problem, tolerance)
  } else {
    merge_exactly(problem)
  }
  new_lumping(problem, merged, levels(groups))
}

# `x` (the argument `arg`) as a bare vector or factor in the order of `states`
# (character).
one_per_state <- function(x, states, arg) {
  x <- state_values(x, arg)
  if (!is.atomic(x) || length(dim(x)) > 1L || length(x) != length(states)) {
    abort(c(
      "{.arg {arg}} must be a vector with one entry for each of the
       {count_of(length(states), 'state')}.",
      x = "It is {describe(x)}."
    ))
  }
  if (!is.null(names(x)) && !identical(names(x), states)) {
    x <- x[order(match_states(check_labels(names(x), arg), states, arg))]
  }
  if (anyNA(x)) {
    abort("{.arg {arg}} is missing for {list_labels(states[is.na(x)])}.")
  }
  unname(x)
}

# `x` (vector or factor, the argument `arg`) as a factor with no unused level.
as_categories <- function(x, states, arg) {
  distinct <- if (is.factor(x)) levels(droplevels(x)) else unique(x)
  labels <- as_label(distinct)
  if (anyNA(labels)) {
    empty <- x %in% distinct[is.na(labels)] # nolint: object_usage.
    abort("{.arg {arg}} is empty for {list_labels(states[empty])}.")
  }
  levels <- if (is.factor(x)) labels else sort_labels(unique(labels))
  structure(match(labels, levels)[match(x, distinct)],
    levels = levels, class = "factor"
  )
}

# The user's `values` as numbers or a factor, in the order of `states`.
check_values <- function(values, states) {
  if (is.null(values)) {
    abort(c(
      "{.arg values} is needed, unless {.arg groups} is given.",
      i = "Say what the smaller chain must keep of each state, such as a reward
           or a label. With nothing to keep, one group would do."
    ))
  }
  values <- one_per_state(values, states, "values")
  if (is.factor(values) || is.character(values)) {
    return(as_categories(values, states, "values"))
  }
  if (!is_numbers(values) || !is.finite(diff(as.double(range(values))))) {
    abort("{.arg values} must be finite numbers, logicals, text or a factor.")
  }
  as.double(values)
}

# The user's `groups` as a factor, in the order of `states` (character).
check_lumps <- function(groups, states) {
  if (is.list(groups) && !is.data.frame(groups)) {
    labels <- check_labels(names(groups) %||% seq_along(groups), "groups")
    members <- unlist(lapply(groups, match_states, states, "groups"))
    times <- tabulate(members, length(states))
    if (any(times != 1L)) {
      abort(c(
        "Each state must be in just one of {.arg groups}.",
        x = if (any(times == 0L)) "In none: {list_labels(states[times == 0])}.",
        x = if (any(times > 1L)) "Repeated: {list_labels(states[times > 1])}."
      ), "states")
    }
    groups <- factor(rep(labels, lengths(groups))[order(members)], labels)
  }
  as_categories(one_per_state(groups, states, "groups"), states, "groups")
}

# The result for `merged` (from merge_states()), whose groups have `labels`
# (character), or else their numbers.
new_lumping <- function(problem, merged, labels) {
  original <- problem$chain
  labels <- labels %||% as.character(seq_along(merged$values))
  chain <- new_chain(
    group_matrix(merged, labels, is_sparse(original$matrix)),
    group_start(original, merged$groups, labels)
  )
  if (is_estimate(original)) chain$estimated <- TRUE
  errors <- rep_len(merged$errors, length(original$states))
  structure(class = "ergodic_lumping", list(
    chain = chain,
    groups = structure(merged$groups,
      names = original$states, levels = labels, class = "factor"
    ),
    values = stats::setNames(merged$values, labels), error = max(errors),
    errors = stats::setNames(errors, original$states), exact = merged$exact,
    state_values = problem$values, gamma = problem$gamma,
    notes = gsub("\\s+", " ", c(merged$notes, if (is_estimate(original)) {
      "The chain is an estimate, and is taken as known: the error leaves out
       its own."
    }))
  ))
}

# The start of `chain` (ergodic_chain) among `groups` (integer) with `labels`.
group_start <- function(chain, groups, labels) {
  start <- chain$start
  if (is.numeric(start)) {
    chances <- sum_by(start_chances(chain), groups, length(labels))
    stats::setNames(chances, labels)
  } else if (!is.null(start)) {
    labels[groups[match(start, chain$states)]]
  } else if (groups[1L] != 1L) {
    labels[groups[1L]]
  }
}
