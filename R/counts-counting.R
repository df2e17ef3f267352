# Counts the moves of paths that are in memory.

# The counts of `paths` (trajectories).
count_paths <- function(paths) {
  counter <- cpp_new_counter()
  add_paths(counter, paths, length(paths$states))
  close_counter(counter, paths$states, paths$notes)
}

# Adds `paths` (list of `codes`, `lengths` and `first` periods) on `n_states`
# (number) states to `counter`, from cpp_new_counter(). If it `continues`
# (logical), the first is the rest of the last path that was added. Gives the
# number of distinct moves and shapes of paths that the counter stores.
add_paths <- function(counter, paths, n_states, continues = FALSE) {
  first <- rep_len(paths$first %||% 1, length(paths$lengths))
  core(cpp_add_paths(
    counter, paths$codes, paths$lengths, first, n_states, continues
  ))
}

# The counts in `counter`, which cannot be used again.
close_counter <- function(counter, states, notes = NULL) {
  counted <- core(cpp_close_counter(counter))
  new_counts(states, counted$cells, new_design("paths", counted$paths), notes)
}

# count_paths() with `strata`. `keys` (data frame) has a row for each code, and
# a move has the keys of the row where it begins.
count_strata <- function(paths, keys) {
  stratum <- data.table::frankv(keys, ties.method = "dense")
  counted <- core(cpp_count_strata(paths$codes, paths$lengths, stratum))
  row_of <- integer(max(stratum, 0L))
  row_of[stratum] <- seq_along(stratum)
  strata <- c(lapply(keys, `[`, row_of[counted$stratum]), counted$cells)
  counts <- count_paths(paths)
  new_counts(counts$states, counts$cells, counts$design, counts$notes, strata)
}

# The counts of one `path` (vector or factor), without coding its steps. NULL if
# it has a missing state or very many states, which need count_paths().
count_vector <- function(path, arg) {
  counted <- if (length(path) > 1L) core(cpp_count_values(path))
  labels <- as_label(path[counted$position])
  if (is.null(counted) || anyNA(labels)) {
    return(NULL)
  }
  coding <- state_coding(labels, levels(path), arg)
  cells <- matrix_cells(counted$counts)
  new_counts(
    coding$states,
    list(
      from = coding$map[cells$from], to = coding$map[cells$to], n = cells$value
    ),
    new_design("paths", list(
      start = coding$map[1L], length = length(path), n = 1,
      end = match(as_label(path[length(path)]), coding$states)
    ))
  )
}
