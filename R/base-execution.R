# What a binding needs in order to run: randomness, threads and progress.

# 64 bits from R's generator, as two halves, so that set.seed() fixes the core.
draw_key <- function() {
  floor(stats::runif(2L) * 2^32)
}

# The `execution` argument of a binding. `threads` (whole number) is the user's
# argument, and `label` (string) heads the progress bar. The bar appears only
# for long work, and closes with the frame `env` (environment).
new_execution <- function(threads = 1L, label = "Working",
                          env = parent.frame()) {
  force(env)
  bar <- NULL
  # Making a bar takes longer than much work does.
  due <- unclass(Sys.time()) +
    min(getOption("cli.progress_show_after", 2), 0.02)
  list(
    threads = as.integer(check_whole(threads, 1, 1024)),
    progress = function(share_done) {
      if (is.null(bar)) {
        if (unclass(Sys.time()) < due) {
          return(invisible())
        }
        bar <<- cli::cli_progress_bar(label,
          total = 1000L, current = FALSE, auto_terminate = FALSE, .envir = env
        )
      }
      cli::cli_progress_update(
        id = bar, set = floor(999 * share_done), .envir = env
      )
    }
  )
}

# Evaluates `code` (an expression), and puts R's generator back as it was.
keep_seed <- function(code) {
  home <- globalenv()
  if (is.null(home$.Random.seed)) stats::runif(1L)
  seed <- home$.Random.seed
  on.exit(home$.Random.seed <- seed)
  code
}
