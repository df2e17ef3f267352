# The counts of independent samples, added together.

# The counts of all the independent `samples` (list of counts) together.
pool_counts <- function(samples) {
  field <- function(name) lapply(samples, `[[`, name)
  states <- unique(unlist(field("states")))
  samples <- lapply(samples, restate_counts, states, "x")
  lags <- unique(vapply(field("lag"), function(lag) lag %||% 1, 0))
  if (length(lags) > 1L) {
    abort(c(
      "Counts can only be added if they have the same {.arg lag}.",
      x = "One has {lags[1L]}, and another {lags[2L]}."
    ), "lag")
  }
  counts <- new_counts(
    states, data.table::rbindlist(field("cells")),
    pool_designs(field("design")), unique(unlist(field("notes"))),
    pool_strata(samples), lags, pool_clocks(field("clock"))
  )
  counts$recording <- pool_recordings(field("recording"), states)
  counts$incomplete <- unlist(field("incomplete"))[1L]
  counts
}

# The strata of `samples` (list of counts on the same states), one after
# another. NULL if they have none.
pool_strata <- function(samples) {
  keys <- unique(lapply(samples, function(counts) {
    kinds <- vapply(counts$strata[strata_keys(counts)], key_kind, "")
    sort(sprintf("%s (%s)", names(kinds), kinds), method = "radix")
  }))
  if (length(keys) > 1L) {
    keys <- sub("^$", "nothing", vapply(keys, toString, ""))
    abort(c(
      "Counts can only be added if they are split in the same way.",
      x = "One is split by {keys[1L]}, and another by {keys[2L]}."
    ), "strata")
  }
  if (!is.null(samples[[1L]]$strata)) {
    data.table::rbindlist(lapply(samples, `[[`, "strata"), use.names = TRUE)
  }
}

# What `key` (vector) holds, in a word. Keys of one kind can be compared.
key_kind <- function(key) {
  if (is.factor(key) || is.character(key)) {
    return("text")
  }
  if (is.numeric(key)) "numbers" else class(key)[1L]
}

# The design of samples that have `designs` (list), on the same states. The
# first is not sorted again, so that a running total costs only a copy, unless
# the paths have keys.
pool_designs <- function(designs) {
  kinds <- vapply(designs, `[[`, "", "kind")
  kind <- if ("unknown" %in% kinds) {
    "unknown"
  } else if (all(kinds == "cohort")) {
    "cohort"
  } else {
    "paths"
  }
  paths <- lapply(designs, `[[`, "paths")
  irregular <- any(unlist(lapply(designs, `[[`, "irregular")))
  keys <- lapply(designs, design_keys)
  if (any(lengths(keys) > 0L)) {
    keys <- Reduce(intersect, keys)
    paths <- lapply(paths, `[`, c(shape_columns, keys))
    return(new_design(kind, data.table::rbindlist(paths), irregular, keys))
  }
  design <- new_design(kind, data.table::rbindlist(paths[-1L]), irregular)
  if (kind != "unknown") {
    design$paths <- list2DF(core(
      cpp_merge_sorted(paths[[1L]], design$paths, match("n", shape_columns))
    ))
  }
  design
}
