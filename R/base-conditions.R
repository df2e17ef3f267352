# Classed errors, warnings and messages.
#
# `message` (character) is in cli's syntax and is interpolated in `env`
# (environment). Users' text enters only through braces, never by pasting.
# `class` (string) names the kind: "states" gives "ergodic_error_states".

abort <- function(message, class = "input", env = parent.frame()) {
  cli::cli_abort(message,
    class = c(paste0("ergodic_error_", class), "ergodic_error"),
    call = user_call(), .envir = env
  )
}

warn <- function(message, class, env = parent.frame()) {
  cli::cli_warn(message,
    class = c(paste0("ergodic_warning_", class), "ergodic_warning"),
    .envir = env
  )
}

inform <- function(message, env = parent.frame()) {
  cli::cli_inform(message, class = "ergodic_message", .envir = env)
}

# Announces a repair, and returns it as text for an object's `notes`.
announce <- function(message, env = parent.frame()) {
  note <- cli::ansi_strip(cli::format_inline(message, .envir = env))
  inform("{note}")
  note
}

# The call by which the user entered the package.
user_call <- function() {
  parents <- sys.parents()
  frame <- sys.nframe()
  entry <- frame
  while (frame > 0L) {
    if (identical(topenv(environment(sys.function(frame))), topenv())) {
      entry <- frame
    }
    frame <- min(parents[frame], frame - 1L)
  }
  call <- sys.call(entry)
  generic <- sys.frame(entry)$.Generic
  if (!is.null(generic)) call[[1L]] <- as.name(generic)
  call
}

# Evaluates `call` (a call to a binding), and turns a C++ exception into one of
# our errors.
core <- function(call) {
  withCallingHandlers(call, "C++Error" = function(error) {
    abort("{conditionMessage(error)}", "core")
  })
}

# A short description of `x` (any value), for an error message.
describe <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.atomic(x) && length(x) == 1L && is.null(dim(x))) {
    if (is.character(x)) quoted(x) else format(x, digits = 15L)
  } else {
    kind <- class(x)[1L]
    paste0(
      if (grepl("^[aeiou]", kind)) "an <" else "a <", kind, ">",
      # The length of one of our objects is only the number of its fields.
      if (!startsWith(kind, "ergodic_") && !is.function(x)) {
        paste(" of length", format_count(length(x)))
      }
    )
  }
}

# The first line of the message of `condition`, as plain text.
first_line <- function(condition) {
  sub("\n.*", "", cli::ansi_strip(condition$message[1L]))
}
