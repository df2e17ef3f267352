# The core's plan for the homogeneity test's replicates, put into words.
#
# `data` is from compared_groups(), and each plan is for test_tables().

# `pool` (logical or NULL) is the user's argument.
homogeneity_plan <- function(data, pool) {
  if (is.null(data$paths)) counts_plan(data, pool) else paths_plan(data, pool)
}

paths_plan <- function(data, pool) {
  timed <- data$compared == "period"
  grouped <- list(
    paths = data$paths, labels = data$labels, n_groups = length(data$groups)
  )
  plan <- core(cpp_plan_paths(grouped, timed, pool %||% NA))
  kind <- plan$rearrangements[1L]
  on_paths <- kind %in% c("whole_paths", "shuffle", "swap_segments")
  list(
    binding = "cpp_resample_paths",
    arguments = lapply(plan$rearrangements, function(rearrangement) {
      list(grouped, rearrangement, plan$blocks)
    }),
    moves = if (on_paths) length(data$labels) else 0,
    calibration = calibration_text(plan), whole = kind == "whole_paths",
    approximations = c(
      if (!plan$exact && kind == "moves") {
        "The paths are too many and too short to exchange their parts exactly."
      },
      if (!plan$exact && kind == "whole_paths") {
        "Paths changed groups with others that were not followed quite as long."
      },
      if (isTRUE(data$guessed_start)) "The counts do not reveal their start."
    ),
    cautions = if (plan$pooled &&
      data$n_paths > if (timed) 1L else length(data$groups)) {
      paste0(
        "The paths of a ", data$compared, " are taken to share one chain. If ",
        "units may differ, use `pool = FALSE`."
      )
    }
  )
}

counts_plan <- function(data, pool) {
  designs <- lapply(data$samples, `[[`, "design")
  unknown <- any(vapply(designs, `[[`, "", "kind") == "unknown")
  batches <- sample_batches(data$samples)
  gaps <- unlist(lapply(designs, function(design) design$paths$gaps))
  cohorts <- !unknown && all(batches$moves == 1) && !any(nzchar(gaps))
  if (isFALSE(pool) && !cohorts) {
    abort(c(
      "{.code pool = FALSE} needs the paths, and counts have pooled them.",
      i = "Give the paths themselves."
    ), "design")
  }
  counts <- core_group_counts(data)
  plan <- if (cohorts) {
    list(rearrangements = "moves", exact = TRUE)
  } else {
    core(cpp_plan_counts(counts, sum(batches$n)))
  }
  list(
    binding = "cpp_resample_counts", moves = 0,
    arguments = lapply(plan$rearrangements, function(rearrangement) {
      list(counts, rearrangement, batches)
    }),
    calibration = calibration_text(plan),
    approximations = if (unknown) {
      paste(
        "The design of the counts is unknown. For a guaranteed level, give the",
        "paths, or state the `design` in transition_counts()."
      )
    } else if (!cohorts) {
      paste(
        "Counts have lost the order of the moves, and which unit made them.",
        "The paths give a sounder level, above all if units differ from each",
        "other."
      )
    }
  )
}

# How the core's `plan` (list) finds the p-value, as a phrase.
calibration_text <- function(plan) {
  if ("pooled_fit" %in% plan$rearrangements) {
    return(paste(
      "taking each move as a unit or simulating the pooled fit, whichever has",
      "the larger p"
    ))
  }
  switch(plan$rearrangements,
    moves = if (plan$exact) {
      "permuting the units that left each state"
    } else {
      "taking each move as a unit"
    },
    whole_paths = paste(
      "permuting whole paths with the same start and",
      if (plan$exact) "length" else "neighbouring lengths"
    ),
    shuffle = "shuffles that keep each path's start and counts",
    swap_segments = "swapping stretches with the same ends and length",
    permute_segments = "permuting stretches with the same ends and length"
  )
}

# The paths behind `samples` (list of counts on the same states), as a data
# frame: `n` paths of a `group` make `moves` moves from `start`. An unknown
# design is taken to be the fewest paths that could give the counts.
sample_batches <- function(samples) {
  batches <- lapply(seq_along(samples), function(group) {
    counts <- samples[[group]]
    paths <- counts$design$paths
    if (!is.null(paths) && !anyNA(paths$start)) {
      return(list(
        group = group, start = paths$start, n = paths$n,
        moves = paths$length - 1 - hidden_moves(paths$gaps)
      ))
    }
    n <- fewest_starts(counts)
    list(
      group = group, start = which(n > 0), n = n[n > 0],
      moves = round(sum(counts$cells$n) / sum(n))
    )
  })
  batches <- as.data.frame(data.table::rbindlist(batches))
  batches[batches$moves > 0, ]
}

# The moves that each of `gaps` (character, as in a design) hides.
hidden_moves <- function(gaps) {
  vapply(gap_positions(gaps), function(ends) {
    sum(ends * rep_len(c(-1, 1), length(ends)) + 1)
  }, 0)
}
