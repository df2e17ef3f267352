# A varying chain as a matrix, a table, text and a picture.

# `x` (the user's varying chain) with just the chains for the keys `at` (list or
# NULL), in their order. A list gives every combination of its values.
chains_at <- function(x, at) {
  x <- check_varying_chain(x, "x")
  if (is.null(at) && length(x$chains) > 0L) {
    return(x)
  }
  if (!is.list(at) || !setequal(names(at), x$by) || any(lengths(at) == 0L) ||
    anyNA(at, recursive = TRUE)) {
    abort(c(
      "{.arg at} must give the values of {.val {x$by}} at which to take the
       chain.",
      i = "For example, {.code at = list({x$by[1L]} = 1:12)}."
    ), "key")
  }
  if (!is.data.frame(at)) at <- expand.grid(at, stringsAsFactors = FALSE)
  found <- chains_for(x, at)
  new_varying_chain(found$chains[found$member], key_labels(at[x$by]))
}

#' @rdname varying_chain
#' @export
as.matrix.ergodic_varying_chain <- function(x, at = NULL, ...) {
  check_no_dots(...)
  chains <- chains_at(x, at)$chains
  if (length(chains) > 1L) {
    abort(c(
      "{.arg x} has {length(chains)} matrices here.",
      i = "Choose one with {.code at = list({x$by[1L]} = ...)}."
    ), "model")
  }
  as.matrix(chains[[1L]])
}

#' @rdname varying_chain
#' @export
as.data.frame.ergodic_varying_chain <- function(x, ..., at = NULL) {
  x <- chains_at(x, at)
  tables <- lapply(x$chains, as.data.frame)
  finish_frame(bind_members(tables, x), ...)
}

# What the varying chain `x` is, as a sentence.
varying_text <- function(x) {
  paste0(
    "A Markov chain", if (traits(x)$continuous) " in continuous time",
    if (model_order(x) > 1L) paste(" of order", model_order(x)),
    if (length(x$states) > 0L) {
      paste(" on", count_of(length(x$states), "state"))
    },
    " that varies by ", paste(x$by, collapse = " and "), ". ",
    if (is.null(x$fun)) {
      paste0(
        "It has ", count_of(length(x$chains), "chain"), ": ",
        list_some(do.call(paste, c(unname(x$keys), sep = "/")), 12L), "."
      )
    } else {
      "A function gives each chain when it is needed."
    },
    if (length(x[["running"]]) > 0L) {
      paste0(" Rising with time: ", toString(names(x$running)), ".")
    }
  )
}

#' @export
print.ergodic_varying_chain <- function(x, ...) {
  check_print_dots(...)
  check_varying_chain(x, "x")
  say(varying_text(x))
  for (i in utils::head(seq_along(x$chains), 2L)) {
    cat("\nAt ", key_text(take_rows(x$keys, i)), ":", sep = "")
    say_rows(x$chains[[i]])
  }
  say_list("Notes", x$notes)
  invisible(x)
}

# The entries of `x` (from chains_at()): a matrix of `values` with a row for
# each chain and a column for each move, and the moves as `cells` and as
# the labels `from` and `to`.
entries_by_key <- function(x) {
  cells <- lapply(x$chains, row_cells)
  chain <- rep(seq_along(cells), vapply(cells, nrow, 0L))
  cells <- data.table::rbindlist(cells)
  moves <- distinct_keys(list2DF(list(from = cells$from, to = cells$to)))
  values <- matrix(0, length(x$chains), nrow(moves$keys))
  values[cbind(chain, moves$ranks)] <- cells$value
  list(
    values = values, cells = moves$keys, to = x$states[moves$keys$to],
    from = history_labels(moves$keys$from, x$states, model_order(x))
  )
}

#' @rdname varying_chain
#' @export
summary.ergodic_varying_chain <- function(object, at = NULL, ...) {
  check_no_dots(...)
  x <- check_varying_chain(object, "object")
  moves <- NULL
  if (!is.null(at) || length(x$chains) > 0L) {
    x <- chains_at(x, at)
    entries <- entries_by_key(x)
    values <- entries$values
    moves <- data.frame(
      from = entries$from, to = entries$to, least = apply(values, 2L, min),
      mean = colMeans(values), most = apply(values, 2L, max),
      most_at = key_text(x$keys)[apply(values, 2L, which.max)]
    )
  }
  new_model_summary(varying_text(x), "Each move, over the chains", moves)
}

#' @rdname varying_chain
#' @export
plot.ergodic_varying_chain <- function(x, at = NULL, ...) {
  check_no_dots(...)
  shown <- chains_at(x, at)
  entries <- entries_by_key(shown)
  if (length(entries$to) == 0L) {
    graphics::plot.new()
    graphics::text(0.5, 0.5, "Nothing to draw: no chain has a move.")
    return(invisible(x))
  }
  spread <- move_spreads(shown, entries)
  # A stay is what the other moves of its row leave.
  stays <- sub(".* > ", "", entries$from) == entries$to
  most <- utils::head(order(stays, -spread), min(7L, max(sum(!stays), 1L)))
  values <- entries$values[, most, drop = FALSE]
  labels <- do.call(paste, c(unname(shown$keys), sep = "/"))
  numbers <- suppressWarnings(as.numeric(labels))
  # Moves of very different sizes can be compared only on a log scale.
  log <- all(values > 0) && max(values) > 30 * min(values)
  with_par(draw_lines(
    if (anyNA(numbers)) labels else numbers, values,
    paste(entries$from, ">", entries$to)[most],
    main = "The moves that vary most", xlab = paste(shown$by, collapse = "/"),
    ylab = if (traits(shown)$continuous) "Rate" else "Chance", log = log
  ))
  invisible(x)
}

# How much each of the `entries` (from entries_by_key()) of `x` varies over its
# chains. For fits it is what their data show: the deviance between the groups.
move_spreads <- function(x, entries) {
  if (!all(vapply(x$chains, is_fit, NA))) {
    return(apply(entries$values, 2L, \(value) diff(range(value)) / max(value)))
  }
  by_group <- function(count) {
    do.call(rbind, lapply(x$chains, \(fit) count(fit_cells(fit))))
  }
  totals <- by_group(function(cells) {
    sum_by(
      cells$n, cells$from, max(cells$from, entries$cells$from)
    )[entries$cells$from]
  })
  seen <- by_group(function(cells) {
    n <- cells$n[match_cells(entries$cells, cells, length(x$states))]
    replace(n, is.na(n), 0)
  })
  expected <- times_factor(totals, colSums(seen) / pmax(colSums(totals), 1))
  colSums(x_log_ratio(seen, expected))
}
