# The design of a table of counts: how many paths have each shape.

# `kind` (string) is "paths", "cohort", "path" or "unknown". `paths` (list or
# NULL) has `start`, `length` and `n`, and may have `end`, `gaps` and `first`.
# Equal shapes are merged and sorted, so equal designs are identical.
new_design <- function(kind, paths = NULL) {
  if (kind == "unknown") {
    return(list(kind = kind, paths = NULL))
  }
  column <- function(values) rep_len(values, length(paths$n))
  list(kind = kind, paths = sum_rows(list(
    start = as.integer(paths$start),
    end = column(as.integer(paths$end %||% NA)),
    length = column(as.double(paths$length)),
    gaps = column(as.character(paths$gaps %||% "")),
    first = column(as.double(paths$first %||% 1)),
    n = as.double(paths$n)
  )))
}

# For each of `gaps` (character, such as "3-3,7-9"), its positions as numbers.
gap_positions <- function(gaps) {
  positions <- rep(list(numeric()), length(gaps))
  some <- nzchar(gaps)
  positions[some] <- lapply(
    strsplit(chartr("-", ",", gaps[some]), ",", fixed = TRUE), as.numeric
  )
  positions
}

# The number of `gaps` in `paths` (a design's data frame), and the number of
# moves that they have `hidden`.
gap_totals <- function(paths) {
  positions <- gap_positions(paths$gaps)
  ends <- matrix(as.double(unlist(positions)), 2L)
  n <- rep.int(paths$n, lengths(positions) / 2)
  list(gaps = sum(n), hidden = sum(n * (ends[2L, ] - ends[1L, ] + 2)))
}

# Does `design` (any value) fit `size` states and `total` moves (numbers)?
is_sound_design <- function(design, size, total) {
  if (identical(design$kind, "unknown")) {
    return(is.null(design$paths))
  }
  paths <- design$paths
  all(
    design$kind %in% c("paths", "cohort", "path"), length(design$kind) == 1L,
    is_table_of(paths, c("start", "end", "length", "gaps", "first", "n")),
    all_whole(paths$n, 1), all_whole(paths$length, 1),
    all_whole(stats::na.omit(c(paths$start, paths$end)), 1, size),
    all_whole(paths$first, -2^53),
    sum(paths$n * (paths$length - 1)) - gap_totals(paths)$hidden == total
  )
}

# `design` in words.
design_text <- function(design) {
  paths <- design$paths
  switch(design$kind,
    unknown = "counts of unknown design",
    cohort = paste("a cohort of", count_of(sum(paths$n), "unit")),
    {
      gaps <- gap_totals(paths)$gaps
      paste0(
        count_of(sum(paths$n), "path"), " of length ", range_text(paths$length),
        if (gaps > 0) paste(" with", count_of(gaps, "gap"))
      )
    }
  )
}
