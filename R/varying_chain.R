#' A chain that varies with time, age, season or group
#'
#' Has one transition matrix for each value of some *keys*. A move follows the
#' matrix for the keys of the row where it begins.
#'
#' Keys are matched by label, as states are. A key with no matrix is an error. A
#' function is called once for each combination of keys that some data need, and
#' must give the same chain for the same keys. To test data by `"time"`, their
#' times must be those of the model: years with years, dates with dates.
#'
#' The chains must have the same states, and be of one kind: all plain, all of
#' one higher order, or all from [continuous_chain()].
#'
#' @section Keys that rise with time:
#' `"time"` and `"step"` rise by themselves, and so do the keys in `running`. A
#' question over several steps asks for `running` if a key is a number, since it
#' cannot tell an age from a dose.
#'
#' Rates follow a running key between visits, in every function. A listed chain
#' holds from its key to the next one, and the last for as long again. A
#' function is called on a grid that is fine enough for chances to about five
#' digits. Its jumps are found, but sooner if they are given as `breaks`.
#'
#' @param chains The matrices, each anything that [markov_chain()] takes, or a
#'   model that does not vary. One of:
#'   * a list named by the values of the key. For several keys, nest one list in
#'     another, in the order of `by`, or join the names with `"."` as [split()]
#'     does;
#'   * an array, `chains[from, to, key]`, with one more dimension for each key;
#'   * a `markovchainList`;
#'   * a function whose arguments are named in `by`.
#'
#'   A list or an array without names has the keys 1, 2 and so on.
#' @param by Character vector: the names of the keys. Each is a covariate of
#'   [trajectories()], `"time"` (when the move begins) or `"step"` (its number
#'   in the path, from 1).
#' @param start One label, or a numeric distribution over the states: where
#'   paths begin by default.
#' @param running Character: the keys that rise by one with each unit of time,
#'   as age does. `character()` says that none does.
#' @param breaks Numeric: the values of `"time"`, or else of the first running
#'   key, at which a function jumps.
#' @param x,object A varying chain.
#' @param at Named list or data frame: the values of the keys at which to show
#'   the chain. By default, all that are listed, so a function needs it.
#'   `as.matrix()` needs one value for each key.
#' @param ... Not used.
#' @return An `ergodic_varying_chain`: a list with `states`, `by`, `chains`,
#'   their `keys` (a data frame of labels), `start` and `notes`. With a
#'   function, it has `fun`, and its `states` are not known until it is used.
#'   `as.data.frame()` has the keys, `from`, `to` and the `probability` or
#'   `rate`. `summary()` gives the range of each move, and `plot()` draws the
#'   moves that vary most.
#' @seealso [identity_test()], [simulate()][simulate.ergodic_chain], and
#'   [fit_chain()] with `by`.
#' @examples
#' by_age <- varying_chain(function(age) {
#'   death <- min(0.002 * 1.1^(age - 40), 1)
#'   markov_chain(rbind(c(1 - death, death), c(0, 1)), c("alive", "dead"))
#' }, by = "age", running = "age")
#' as.matrix(by_age, at = list(age = 70))
#' hitting_times(by_age, "dead", at = list(age = 60))
#' plot(by_age, at = list(age = 40:90))
#'
#' seasons <- varying_chain(list(
#'   winter = rbind(c(0.6, 0.4), c(0.3, 0.7)),
#'   summer = rbind(c(0.9, 0.1), c(0.6, 0.4))
#' ), by = "season")
#' seasons
#' @export
varying_chain <- function(chains, by = "time", start = NULL, running = NULL,
                          breaks = NULL) {
  check_given(chains)
  check_key_names(by)
  if (is.function(chains)) {
    check_key_arguments(chains, by)
    keys <- list2DF(stats::setNames(rep(list(character()), length(by)), by))
    model <- new_varying_chain(list(), keys, chains, start)
    model$running <- check_running(running, by)
    model$breaks <- check_breaks(breaks)
    return(model)
  }
  if (!is.null(breaks)) {
    abort("{.arg breaks} is for a function. A list changes at its keys.", "key")
  }
  listed <- listed_chains(chains, length(by))
  keys <- list2DF(stats::setNames(listed$keys, by))
  repeated <- anyDuplicated(key_ranks(keys))
  if (repeated > 0L) {
    abort(
      "{.arg chains} has two matrices for {key_text(keys)[repeated]}.", "key"
    )
  }
  names <- paste0("chains[", key_text(keys), "]")
  first <- member_chain(listed$chains[[1L]], names[1L], NULL)
  rest <- Map(member_chain, listed$chains[-1L], names[-1L], list(first))
  if (!is.null(start)) start <- check_start(start, first$states)
  model <- new_varying_chain(c(list(first), rest), keys, start = start)
  model$running <- check_running(running, by)
  for (key in names(model$running)) {
    if (is.null(listed_values(model, key, 0))) {
      abort(
        "{.val {key}} is {.arg running}, so its values must be numbers.", "key"
      )
    }
  }
  model
}

check_key_names <- function(by) {
  if (!is.character(by) || length(by) == 0L || anyNA(as_label(by)) ||
    anyDuplicated(by) || any(by %in% c("lag", "from", "to", "n"))) {
    abort(c(
      "{.arg by} must name distinct covariates, {.val time} or {.val step}.",
      x = "It is {describe(by)}.",
      i = "The names {.val {c('lag', 'from', 'to', 'n')}} are taken."
    ), "key")
  }
}

# `fun` (function) must take the keys `by` (character), and need nothing else.
check_key_arguments <- function(fun, by) {
  arguments <- formals(args(fun))
  needed <- names(Filter(\(value) identical(deparse(value), ""), arguments))
  if (!all(setdiff(needed, "...") %in% by) ||
    !(all(by %in% names(arguments)) || "..." %in% needed)) {
    abort(c(
      "The arguments of {.arg chains} must be the keys in {.arg by}.",
      x = "It takes {.val {names(arguments)}}, and {.arg by} is {.val {by}}."
    ), "key")
  }
}

# The `chains` (list) in the user's `x`, and their `keys`: a list of `n_keys`
# (number) vectors of labels.
listed_chains <- function(x, n_keys) {
  if (isS4(x) && "markovchainList" %in% class(x)) x <- x@markovchains
  if (is.array(x) && length(dim(x)) == n_keys + 2L * !is.list(x)) {
    return(array_chains(x, n_keys))
  }
  if (!is_plain_list(x) || length(x) == 0L) {
    abort(c(
      "{.arg chains} must be a list, a function, or an array with
       {n_keys + 2L} dimensions.",
      x = "It is {describe(x)}."
    ), "key")
  }
  labels <- position_labels(names(x), length(x))
  if (n_keys == 1L) {
    return(list(chains = x, keys = list(labels)))
  }
  if (!is_plain_list(x[[1L]])) {
    return(list(chains = x, keys = split_key_names(labels, n_keys)))
  }
  inner <- lapply(unname(x), listed_chains, n_keys - 1L)
  chains <- lapply(inner, `[[`, "chains")
  list(chains = do.call(c, chains), keys = c(
    list(rep(labels, lengths(chains))),
    do.call(Map, c(list(c), lapply(inner, `[[`, "keys")))
  ))
}

is_plain_list <- function(x) {
  is.list(x) && (!is.object(x) || inherits(x, "by"))
}

# The same for an array of numbers, or of chains.
array_chains <- function(x, n_keys) {
  sides <- length(dim(x)) - n_keys + seq_len(n_keys)
  labels <- lapply(
    sides, \(side) position_labels(dimnames(x)[[side]], dim(x)[side])
  )
  list(
    chains = c(if (is.list(x)) unclass(x) else asplit(x, sides)),
    keys = unname(as.list(expand.grid(labels, stringsAsFactors = FALSE)))
  )
}

# `labels` (character or NULL) of `n` (number) things, or else their positions.
position_labels <- function(labels, n) {
  if (anyNA(as_label(labels)) || n == 0L) {
    abort("Each matrix in {.arg chains} needs a key as its name.", "key")
  }
  as_label(labels %||% seq_len(n))
}

# `labels` (character) such as "north.2020", as `n_keys` (number) vectors.
split_key_names <- function(labels, n_keys) {
  pieces <- strsplit(labels, ".", fixed = TRUE)
  wrong <- which(lengths(pieces) != n_keys)[1L]
  if (!is.na(wrong)) {
    abort(c(
      "Each name in {.arg chains} must be {n_keys} keys, joined by dots.",
      x = "One is {quoted(labels[wrong])}.",
      i = "Or nest one list in another, in the order of {.arg by}."
    ), "key")
  }
  lapply(seq_len(n_keys), \(key) vapply(pieces, `[`, "", key))
}
