# Spreads work over the user's future plan, if there is one.

#' Running on several processes or machines
#'
#' Once you set a `future::plan()`, these spread their work over its workers,
#' with no change to the call: `identity_power()`, `distance_matrix()`, the
#' bootstrap of `bisimulation_distance()`, [segment_tests()] and large
#' simulations of [identity_test()]. With no plan, or without the future
#' package, they run in your own process. So does a simulation that is too short
#' to gain.
#'
#' @section Results:
#' Each replicate has its own random stream, fixed by its number and by a key
#' that is drawn in your process. So one [set.seed()] gives the same result
#' under every plan, and leaves R's generator in the same state.
#'
#' @section Threads:
#' `threads` is a total. Each worker gets an equal share of it, and at least
#' one. For 4 machines with 8 cores each, use `threads = 32`.
#'
#' @section What the workers get:
#' They get the chains, the counts or designs, the key and your `ergodic.*`
#' options, and return a few numbers for each replicate. Each needs the same
#' version of ergodic as you have.
#'
#' @section Failures:
#' If a worker dies or cannot load the package, the call ends in an error of
#' class `ergodic_error_worker`, with no partial result. Work goes out in
#' pieces, up to four for each worker. After an error or an interrupt no more go
#' out. Versions of future that have `cancel()` stop the pieces in hand, and
#' with older ones each worker finishes its own first.
#' @examplesIf requireNamespace("future", quietly = TRUE)
#' \donttest{
#' chain <- markov_chain(rbind(c(0.9, 0.1), c(0.3, 0.7)))
#' paths <- as.list(simulate(chain, nsim = 4, length = 500))
#' names(paths) <- c("north", "east", "south", "west")
#'
#' before <- future::plan(future::multisession, workers = 2)
#' segment_tests(paths, chain)
#' future::plan(before)
#' }
#' @name ergodic-clusters
NULL

# More pieces balance the load, move the progress bar and shorten what an
# interrupt leaves running. Each costs one round trip.
pieces_per_worker <- 4L

# Has the user set a plan with workers? One who has, has loaded future.
has_plan <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "uniprocess")
}

# The number of workers in the plan. A job scheduler reports no bound.
plan_workers <- function() {
  workers <- if (has_plan()) future::nbrOfWorkers() else 1L
  if (is.finite(workers)) as.integer(workers) else 32L
}

# lapply(items, fun, ...), over the plan. `fun` (function of the package) takes
# an item and `threads`, and must not use R's generator: pass it keys. The
# `threads` (whole number) that the user asked for are shared among the workers.
spread <- function(items, fun, ..., threads = 1L) {
  # Forced here, since an argument may draw a key.
  arguments <- list(...)
  threads <- check_whole(threads, 1, 1024)
  workers <- plan_workers()
  # A lone item gains nothing from one worker of several, but a plan of just one
  # worker means that the user wants the work done there.
  if (length(items) < min(workers, 2L) || !has_plan()) {
    along <- if (length(items) > 1L) cli::cli_progress_along else seq_along
    return(stats::setNames(lapply(along(items), function(i) {
      fun(items[[i]], ..., threads = threads)
    }), names(items)))
  }
  arguments$threads <- max(1, threads %/% min(workers, length(items)))
  pieces <- lapply(
    even_ranges(length(items), pieces_per_worker * workers),
    function(range) items[range[1L] + seq_len(range[2L])]
  )
  job <- list(
    fun = fun, arguments = arguments, version = getNamespaceVersion("ergodic"),
    options = options()[startsWith(names(options()), "ergodic.")]
  )
  # Launching futures may advance the generator, which would make later results
  # depend on the plan.
  do.call(c, keep_seed(run_futures(pieces, job)))
}

# Splits replicates 0 to `n` - 1 (whole number) into ranges, and calls `fun` on
# each, as spread() does. A range is c(first, count). Work that is not `large`
# (logical) stays local, where it starts sooner. Given about how many `seconds`
# (number) it takes, a worker's share is cut only into ranges that are long
# beside a round trip.
spread_ranges <- function(n, fun, ..., threads = 1L, large = TRUE,
                          seconds = Inf) {
  if (!has_plan() || !large || n == 0) {
    return(list(fun(c(0, n), ..., threads = threads)))
  }
  workers <- plan_workers()
  each <- min(pieces_per_worker, ceiling(seconds / workers / 5))
  spread(even_ranges(n, each * workers), fun, ..., threads = threads)
}

# 0 to `n` - 1 as at `most` (whole numbers) ranges of nearly equal size.
even_ranges <- function(n, most) {
  edges <- round(seq(0, n, length.out = min(n, most) + 1L))
  Map(c, edges[-length(edges)], diff(edges))
}

# The results of `job` (list, from spread()) for each of `pieces` (list of lists
# of items). A piece goes out only when a worker is free and all that have ended
# have been looked at, so a failure is seen at once, whichever piece it is in.
run_futures <- function(pieces, job) {
  cli::cli_progress_bar("Working on the cluster", total = length(pieces))
  workers <- plan_workers()
  running <- list()
  on.exit(cancel_futures(running), add = TRUE)
  sent <- 0L
  while (sent < length(pieces) || length(running) > 0L) {
    if (sent < length(pieces) && length(running) < workers) {
      sent <- sent + 1L
      running[[as.character(sent)]] <- start_piece(pieces[[sent]], job)
      next
    }
    ended <- names(Filter(\(one) from_worker(future::resolved(one)), running))
    for (i in ended) {
      pieces[[as.integer(i)]] <- piece_values(running[[i]])
      running[[i]] <- NULL
    }
    if (length(ended) == 0L) Sys.sleep(0.01)
    cli::cli_progress_update(length(ended))
  }
  pieces
}

start_piece <- function(piece, job) {
  from_worker(future::future(
    quote(ergodic_run(ergodic_piece, ergodic_job)),
    substitute = FALSE, envir = baseenv(), packages = "ergodic", seed = NULL,
    globals = list(
      ergodic_run = run_piece, ergodic_piece = piece, ergodic_job = job
    )
  ))
}

# The values of `ended` (a future from start_piece()), or its error.
piece_values <- function(ended) {
  result <- from_worker(future::value(ended))
  if (!is.null(result$error)) {
    error <- result$error
    if (inherits(error, "ergodic_error")) error$call <- user_call()
    stop(error)
  }
  result$values
}

# Stops the `running` (list) futures, where this version of future can.
cancel_futures <- function(running) {
  cancel <- asNamespace("future")[["cancel"]]
  if (!is.null(cancel)) {
    for (one in running) try(suppressWarnings(cancel(one)), silent = TRUE)
  }
}

# What a worker runs: `job` (list) on each item of `piece` (list). An `error` of
# the job itself comes back as a value, to tell it from a failure of the worker.
run_piece <- function(piece, job) {
  if (getNamespaceVersion("ergodic") != job$version) {
    stop(
      "The worker has ergodic ", getNamespaceVersion("ergodic"),
      ", and you have ", job$version, "."
    )
  }
  before <- options(c(job$options, cli.progress_show_after = Inf))
  on.exit(options(before))
  run <- function(...) lapply(piece, job$fun, ...)
  tryCatch(list(values = do.call(run, job$arguments, quote = TRUE)),
    error = function(error) {
      error$trace <- NULL
      list(error = error)
    }
  )
}

# Evaluates `call` (a call to future), and turns its failure into our error.
from_worker <- function(call) {
  tryCatch(call, error = function(error) {
    abort(c(
      "A worker of the future plan failed, so there is no result.",
      x = "{conditionMessage(error)}",
      i = "Run {.code future::plan(\"sequential\")}, set your plan again, and
           repeat the call."
    ), "worker")
  })
}
