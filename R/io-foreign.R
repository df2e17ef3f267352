# Other packages' objects, read through their public fields.

# The matrix, rows as "from", of `x` (a markovchain object or an igraph graph,
# the argument `arg`), or NULL for anything else.
foreign_table <- function(x, arg) {
  # inherits() would attach the package of an S4 class.
  if (isS4(x) && "markovchain" %in% class(x)) {
    return(if (x@byrow) x@transitionMatrix else t(x@transitionMatrix))
  }
  if (isS4(x) || !inherits(x, "igraph")) {
    return(NULL)
  }
  check_installed("igraph", "read a graph")
  edges <- igraph::edge_attr(x)
  ends <- igraph::as_edgelist(x, names = FALSE)
  weight <- edges[["weight"]] %||% edges[["prob"]] %||% edges[["rate"]] %||%
    rep(1, nrow(ends))
  if (!is.numeric(weight)) {
    abort("The edge weights of {.arg {arg}} must be numbers.", "entries")
  }
  entries <- cbind(ends, weight)
  if (!igraph::is_directed(x)) entries <- both_ways(entries)
  states <- igraph::vertex_attr(x, "name") %||% seq_len(igraph::vcount(x))
  summed_matrix(entries[, 1L], entries[, 2L], entries[, 3L], as_label(states))
}

# `entries` (matrix of from, to and value) with the reverse of each but a loop.
both_ways <- function(entries) {
  rbind(entries, entries[entries[, 1L] != entries[, 2L], c(2L, 1L, 3L)])
}

# The rows of `x` (a TraMineR sequence object) as a data frame of factors on
# its alphabet, so that its codes for "void" and "missing" become NA.
traminer_frame <- function(x) {
  columns <- lapply(unclass(x), factor, levels = attr(x, "alphabet"))
  structure(list2DF(columns), row.names = attr(x, "row.names"))
}
