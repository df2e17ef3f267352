# Counts in chunks that are split `by` some keys. Their tally also has the
# `strata` so far, the `tags` of the paths (see untag_shapes()), and what is
# known of the path that is still `open`.

# The `span` of untag_shapes(), and the most tags that then fit in a double.
tag_span <- 2^30
most_tags <- 2^22

# Adds the strata of `paths` to `tally`, and gives the paths with their tags.
# They are as in add_paths(), with any `covariates` (list of text) and `time`
# (numeric) of each code. Codes past their `lengths` wait for the next chunk.
tally_strata <- function(tally, paths, continues) {
  lengths <- paths$lengths
  n <- length(lengths)
  open <- if (continues) tally$open
  rows <- seq_len(sum(lengths))
  codes <- as.integer(paths$codes[rows])
  before <- c(open$steps %||% 0, numeric(n - 1L))
  step <- sequence(lengths) + rep.int(before, lengths)
  covariates <- lapply(paths$covariates, `[`, rows)
  time <- paths[["time"]][rows] %||% step
  keys <- c(covariates, list(step = step, time = time))[tally$by]
  if (!is.null(open$code)) {
    keys <- Map(c, open$keys, keys)
    codes <- c(open$code, codes)
    lengths[1L] <- lengths[1L] + 1
  }
  if (length(codes) > 0L) {
    moves <- strata_moves(list(codes = codes, lengths = lengths), list2DF(keys))
    tally$strata <- sum_moves(as.list(
      data.table::rbindlist(list(tally$strata, moves))
    ))
    check_memory(200 * nrow(tally$strata), "Keeping the moves of each stratum",
      instead = "Round or group the columns in `by`."
    )
  }
  tagged <- tally_tags(tally, paths, covariates, open)
  tally$open <- list(
    tag = tagged$tags[n], values = tagged$values,
    steps = before[n] + paths$lengths[n],
    code = if (lengths[n] > 0) codes[length(codes)],
    keys = lapply(keys, `[`, length(codes))
  )
  paths$first <- tagged$tags * tag_span
  paths
}

# The numbers of the `tags` of `paths`, which have `covariates` (list of text)
# and whose first goes on from `open` (or NULL). The last path may still change
# its covariates, so it is the one owner of its tag. Two of its distinct
# `values` are enough to tell later whether it has.
tally_tags <- function(tally, paths, covariates, open) {
  n <- length(paths$lengths)
  if (!is.null(open) && length(covariates) > 0L) {
    covariates <- Map(c, open$values, covariates)
    paths$lengths[1L] <- paths$lengths[1L] + 2
  }
  tags <- path_tags(paths, covariates)
  for (key in if (!is.null(open)) names(covariates)) {
    tally$tags[[key]][open$tag] <- tags[[key]][1L]
  }
  new <- seq_len(n) > !is.null(open)
  n_old <- length(tally$owners)
  all <- data.table::rbindlist(list(tally$tags, take_rows(tags, new)))
  owners <- c(tally$owners, c(numeric(n - 1L), n_old + 1)[new])
  columns <- unname(c(all, list(owners)))
  rank <- data.table::frankv(columns, ties.method = "dense")
  kept <- !duplicated(rank)
  if (sum(kept) > most_tags) {
    abort(c(
      "The paths have over {format_count(most_tags)} distinct values of
       {.arg by}.",
      i = "Round or group those columns."
    ), "limit")
  }
  tally$tags <- take_rows(all, kept)
  tally$owners <- owners[kept]
  last <- function(values) utils::tail(values, paths$lengths[n])
  list(
    tags = c(open$tag, match(rank[n_old + seq_len(sum(new))], rank[kept])),
    values = lapply(covariates, \(values) setdiff(last(values), NA)[1:2])
  )
}

# Refuses covariates among `by` (character or NULL), where a file has none.
check_clock_keys <- function(by) {
  if (!all(by %in% clock_keys)) {
    abort(c(
      "For whole paths in a line or a field, {.arg by} can only be {.val time}
       or {.val step}.",
      x = "It has {list_labels(setdiff(by, clock_keys))}."
    ), "covariate")
  }
}
