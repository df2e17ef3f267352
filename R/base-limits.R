# Limits on size, checked before memory is taken.

# The bytes that one step may take: the option `ergodic.max_memory`.
memory_limit <- function() {
  check_number(getOption("ergodic.max_memory", 4e9), 0,
    arg = "options(ergodic.max_memory)"
  )
}

# Refuses `task` (string, such as "The mixing time") if it needs more `bytes`
# (number) than the limit. `instead` (string or NULL) offers another way.
check_memory <- function(bytes, task, instead = NULL) {
  if (bytes > memory_limit()) {
    abort(c(
      "{task} needs about {format_bytes(bytes)} of memory.",
      x = "The limit is {format_bytes(memory_limit())}.",
      i = if (!is.null(instead)) "{instead}",
      i = "To allow more, set {.code options(ergodic.max_memory)}, in bytes."
    ), "limit")
  }
}

# The same for `copies` (number) dense matrices on `n_states` (number) states.
check_dense_size <- function(n_states, task, copies = 1, instead = NULL) {
  check_memory(
    8 * copies * as.double(n_states)^2,
    paste0(task, ", on ", format_count(n_states), " states,"), instead
  )
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), "auto", standard = "SI")
}
