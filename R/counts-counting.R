# Counts the moves of paths that are in memory.

# The counts of `paths` (trajectories).
count_paths <- function(paths) {
  counted <- core(cpp_count_paths(
    paths$codes, paths$lengths, paths$first, length(paths$states)
  ))
  new_counts(
    paths$states, counted$cells, new_design("paths", counted$paths), paths$notes
  )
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
