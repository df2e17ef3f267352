# The design of a table of counts: how many paths have each shape.

# `kind` (string) is "paths", "cohort", "path" or "unknown". `paths` (list or
# NULL) has `start`, `length` and `n`, and may have `end`, `gaps`, `first` and
# `stays`: the moves, after any last gap, by which a path ends in staying in its
# last state. Equal shapes are merged and sorted, so equal designs are
# identical. `irregular` (logical or NULL) says that the times were. `keys`
# (character) name further columns of `paths` to keep.
new_design <- function(kind, paths = NULL, irregular = NULL, keys = NULL) {
  column <- function(values) rep_len(values, length(paths$n))
  shapes <- if (kind != "unknown") {
    end <- column(as.integer(paths$end %||% NA))
    sum_rows(c(list(
      start = as.integer(paths$start), end = end,
      length = column(as.double(paths$length)),
      gaps = column(as.character(paths$gaps %||% "")),
      first = column(as.double(paths$first %||% 1)), n = as.double(paths$n),
      stays = replace(column(as.double(paths$stays %||% NA)), is.na(end), NA)
    ), as.list(paths)[keys]))
  }
  design <- list(kind = kind, paths = shapes)
  if (isTRUE(irregular)) design$irregular <- TRUE
  design
}

shape_columns <- c("start", "end", "length", "gaps", "first", "n", "stays")

# The names of the keys that the paths of `design` have.
design_keys <- function(design) {
  setdiff(names(design$paths), shape_columns)
}

# `design` without the stays in states that `cells` (data frame) leave. Only in
# a state that is never left can they show whether recording stopped, and
# elsewhere they would multiply the shapes.
forget_stays <- function(design, cells) {
  paths <- design$paths
  staying <- which(paths$stays > 0)
  left <- paths$end[staying] %in% cells$from[cells$from != cells$to]
  if (!any(left)) {
    return(design)
  }
  paths$stays[staying[left]] <- 0
  new_design(design$kind, paths, design$irregular, design_keys(design))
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

# Does `design` (any value) have the fields of one in `format` (number)?
has_design_fields <- function(design, format) {
  columns <- setdiff(shape_columns, if (format == 1) "stays")
  (is.null(design$irregular) || isTRUE(design$irregular)) &&
    switch(design$kind,
      unknown = is.null(design$paths),
      paths = ,
      cohort = ,
      path = is_table_of(design$paths, c(columns, design_keys(design)))
    ) && is.character(design$kind)
}

# Do `paths` (a design's data frame) fit `size` states and `total` moves?
is_sound_shapes <- function(paths, size, total) {
  stays <- paths$stays %||% 0
  all(
    all_whole(paths$n, 1), all_whole(paths$length, 1),
    all_whole(stats::na.omit(c(paths$start, paths$end)), 1, size),
    all_whole(paths$first, -2^53), all_whole(stats::na.omit(stays)),
    !any(stays >= paths$length, na.rm = TRUE),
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
