#' Trajectories as a collection of paths
#'
#' `length()` counts the paths, and `lengths()` the states in each. `[` selects
#' paths, and so do [head()], [tail()], [rev()], [sample()] and [split()]. `c()`
#' joins collections. The paths keep their names, times, covariates, weights and
#' recording, and all the states stay, whether the paths visit them or not.
#'
#' `x[[i]]` is one path as a factor, and [lapply()] goes over those. A name in
#' `[[` or `$` gives a field, and `names()` lists the fields; the names of the
#' paths are `x$ids`. For a `for` loop or [Map()], use `as.list(x)`.
#'
#' @param x Trajectories.
#' @param i Positions of paths, negative to leave them out; a logical for each
#'   path; or their `ids` as text.
#' @param ... For `c()`, trajectories. Their states are matched by label. Paths
#'   are never joined, even if they share an id. A covariate that some lack is
#'   `NA` there, and either all have weights or none. Other methods refuse any.
#' @return Trajectories from `[` and `c()`, and numbers from the other two.
#' @examples
#' paths <- trajectories(list(ann = c(1, 2, 2), bo = c(2, 1), cy = c(1, 1)))
#' length(paths)
#' c(paths["cy"], paths[lengths(paths) > 2])
#' @name trajectories-collection
NULL

#' @rdname trajectories-collection
#' @export
length.ergodic_trajectories <- function(x) {
  length(x$lengths)
}

#' @exportS3Method base::lengths
lengths.ergodic_trajectories <- function(x, # nolint: object_name_linter.
                                         use.names = TRUE) {
  stats::setNames(x$lengths, if (use.names) path_names(x))
}

#' @rdname trajectories-collection
#' @export
`[.ergodic_trajectories` <- function(x, i, ...) {
  if (...length() > 0L) abort("Paths are selected by one index: {.code x[i]}.")
  if (missing(i)) {
    return(x)
  }
  if (is.character(i) && all(i %in% setdiff(names(x), path_names(x))) &&
    length(i) > 0L) {
    return(unclass(x)[i])
  }
  x <- check_trajectories(x, "x")
  paths <- find_paths(x, i)
  check_memory(16 * sum(x$lengths[paths]), "Selecting these paths")
  take_paths(x, paths)
}

# The positions of the paths of `x` (trajectories) that the user's `i` selects.
find_paths <- function(x, i) {
  all <- seq_along(x$lengths)
  at <- if (is.character(i) || is.factor(i)) {
    labels <- as_label(i)
    names <- path_names(x)
    # Several paths may share an id.
    found <- split(all, factor(names %||% NA, unique(labels)))[labels]
    if (all(lengths(found) > 0L)) unlist(found, use.names = FALSE) %||% all[0L]
  } else if (is.logical(i)) {
    if (length(i) %in% c(1L, length(all))) all[i]
  } else if (all_whole(i, 0) || all_whole(i, -length(all), 0)) {
    all[i]
  }
  if (is.null(at) || anyNA(at)) {
    abort(c(
      "{.arg i} must select among the {count_of(length(all), 'path')}.",
      x = "It is {describe(i)}.",
      i = "Give positions, ids as text, or TRUE or FALSE for each path."
    ), "index")
  }
  at
}

#' @export
`[[.ergodic_trajectories` <- function(x, i, ...) {
  if (is.character(i)) {
    return(NextMethod())
  }
  recorded_states(x[check_whole(i, 1, max(length(x), 1)), ...])
}

#' @rdname trajectories-collection
#' @export
c.ergodic_trajectories <- function(...) {
  parts <- Filter(Negate(is.null), unname(list(...)))
  parts <- lapply(parts, function(part) {
    if (!inherits(part, "ergodic_trajectories")) {
      abort(c(
        "Trajectories can only be joined to trajectories.",
        x = "Found {describe(part)}.", i = "Wrap it in {.fn trajectories}."
      ))
    }
    unclass(check_trajectories(part, "..."))
  })
  field <- function(name) lapply(parts, `[[`, name)
  check_same_times(parts)
  parts <- on_one_clock(parts)
  states <- unique(unlist(field("states")))
  ids <- joined_ids(parts)
  recording <- pool_recordings(field("recording"), states)
  present <- unique(unlist(lapply(parts, given_names)))
  parts <- lapply(parts, joinable, present, states, recording)
  joined <- parts[[1L]]
  for (name in setdiff(c(code_fields, path_fields), "ids")) {
    values <- unlist(field(name), use.names = FALSE)
    if (!is.null(values)) joined[[name]] <- values
  }
  joined$recording <- recording
  joined[c("states", "ids", "notes")] <- list(
    states, ids, unique(unlist(field("notes")))
  )
  joined$lost_times <- unlist(field("lost_times"))[1L]
  joined$covariates <- joined_covariates(parts)
  structure(joined, class = "ergodic_trajectories")
}

# `part` (trajectories) on the joint `states` and `recording`, and with the
# fields that are `present` (character) in any of the parts.
joinable <- function(part, present, states, recording) {
  lacks <- function(name) {
    is.null(part[[name]]) && name %in% present
  }
  if (lacks("weights")) {
    abort(c(
      "Paths with weights cannot be joined to paths without.",
      i = "Give them all a {.arg weight}, on one scale."
    ), "weights")
  }
  if (lacks("until")) {
    if (!isTRUE(part$recording$closed)) abort_mixed_recordings("until")
    part$until <- c(0, row_times(part))[cumsum(part$lengths) + 1]
  }
  if (lacks("filled")) part$filled <- logical(length(part$codes))
  part$sets <- if (lacks("sets")) {
    rep(NA_integer_, length(part$codes))
  } else if (!is.null(part$sets)) {
    match(names(part$recording$censored), names(recording$censored))[part$sets]
  }
  part$codes <- match(part$states, states)[part$codes]
  part
}

# Refuses `parts` (list of trajectories) whose times cannot be compared.
check_same_times <- function(parts) {
  kinds <- unique(vapply(parts, function(part) {
    paste(
      if (is_visits(part)) "visits at" else "periods of",
      clock_kind(part[["clock"]])
    )
  }, ""))
  if (length(kinds) > 1L) {
    abort(c(
      "Trajectories can only be joined if their times are of one kind.",
      x = "One has {kinds[[1L]]}, and another {kinds[[2L]]}.",
      i = "Join their tables first, and call {.fn trajectories} once."
    ), "time")
  }
}

# `parts` (list of trajectories with times of one kind) with the same clock. If
# their periods do not line up, each row gets its own time.
on_one_clock <- function(parts) {
  clock <- pool_clocks(lapply(parts, `[[`, "clock"))
  apart <- anyNA(clock$origin)
  if (anyNA(clock$step)) clock <- new_clock(scale = clock)
  lapply(parts, function(part) {
    if (apart) {
      part[c("times", "time_unit")] <- list(row_times(part), clock$unit)
    }
    part$clock <- clock
    part
  })
}

# The covariates of all `parts` (list of trajectories), or NULL.
joined_covariates <- function(parts) {
  tables <- lapply(parts, `[[`, "covariates")
  names <- unique(unlist(lapply(tables, names)))
  columns <- lapply(stats::setNames(nm = names), function(name) {
    pieces <- lapply(tables, `[[`, name)
    present <- Filter(Negate(is.null), pieces)
    kinds <- unique(vapply(present, key_kind, ""))
    if (length(kinds) > 1L) {
      abort(c(
        "The covariate {quoted(name)} must be of one kind in all the paths.",
        x = "It holds {kinds[1L]} in some, and {kinds[2L]} in others."
      ), "covariate")
    }
    data.table::rbindlist(Map(function(piece, part) {
      list(piece %||% present[[1L]][rep(NA_integer_, length(part$codes))])
    }, pieces, parts))[[1L]]
  })
  if (length(columns) > 0L) list2DF(columns)
}

# The ids of all the paths of `parts` (list of trajectories), or NULL if none
# has any. Ids of several types become text, and a path without one gets NA.
joined_ids <- function(parts) {
  ids <- lapply(parts, `[[`, "ids")
  if (length(unique(lapply(ids, class))) == 1L) {
    return(do.call(c, ids))
  }
  unlist(lapply(parts, function(part) {
    path_names(part) %||% rep(NA_character_, length(part$lengths))
  }))
}

# str() would count the fields by length().
#' @importFrom utils str
#' @export
str.ergodic_trajectories <- function(object, ...) {
  cat("<ergodic_trajectories> ")
  str(unclass(object), ...)
}
