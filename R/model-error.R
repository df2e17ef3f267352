# The error of an estimate. All its intervals and tests rest on this.
#
# Parameters are on the log scale, or are coefficients. Each member of a fit has
# a "basis", from parameters():
# - `from`, `to` and `value`: the cell of each parameter that has an error, or
#   else its `index` among the parameters of the model's process;
# - `bread`: the inverse of their information, or its diagonal;
# - `root`: a matrix whose crossprod() is their covariance, or their standard
#   errors if they are drawn apart.
#
# That covariance takes the moves to be independent. The scores of whole units,
# and of whole periods, show whether they are. Where those spread further than
# chance allows, the excess is added.

# Scores are kept for at most this many clusters, which are pooled beyond it.
most_clusters <- 500L

# Under this ratio of the true variance to the model's, a 95% interval still
# covers 92%, and the excess is not worth allowing for.
least_dispersion <- 1.25

# The error of the estimate `model`: the `bases` of its members, the `excess` of
# their parameters (list, each with a `root` and its `df`), and `text` on it. A
# fit with weights also has the root of its `sandwich`, and that one's `df`.
estimate_error <- function(model) {
  bases <- lapply(model_members(model), parameters)
  error <- list(bases = bases, excess = list(), df = Inf)
  if (!shows_spread(model) || sum(basis_sizes(bases)) == 0L) {
    return(error)
  }
  records <- fit_records(model)
  periods <- record_periods(records)
  if (!is.null(periods$breaks)) {
    records <- cut_records(records, records$rows$time, periods$breaks)
  }
  panel <- new_panel(records, free = TRUE, exact = TRUE)
  index <- basis_index(bases, panel$process)
  if (isTRUE(model$spec$filtered) && is.null(bases[[1L]][["index"]])) {
    error$bases <- with_missing_information(bases, panel, index)
  }
  if (is.null(records$counts)) {
    error <- with_unit_spread(error, model, panel, index)
  }
  if (!is.null(periods)) {
    period <- periods$of(records, panel)
    sizes <- sum_by(
      panel$lag * records$units$weight[records$rows$unit[panel$row]], period,
      max(period)
    )
    scores <- cluster_scores(panel, period, index)
    scores <- scores - outer(sizes / sum(sizes), colSums(scores))
    error <- with_excess(
      error, influence_of(scores, error$bases), sizes, "periods",
      n_period_terms(panel, period)
    )
  }
  error
}

# The terms of a regression in `panel` that all units share in each `period`
# (integer, by row), with the intercept. Their estimates follow the periods.
n_period_terms <- function(panel, period) {
  design <- panel$process$moves$design
  if (is.null(design)) {
    return(1)
  }
  regime <- panel$regime[panel$lag > 0]
  period <- period[panel$lag > 0]
  sum(apply(design, 2L, \(term) !varies_within(term[regime], period)))
}

# Can the data of `model` say more of its error than its counts do?
shows_spread <- function(model) {
  if (!is_fit(model) || traits(model)$lag > 1) {
    return(FALSE)
  }
  paths <- model[["data"]]
  if (is.null(paths)) {
    return("time" %in% strata_keys(model$counts))
  }
  isTRUE(model$spec$filtered) ||
    is.list(paths) && (length(paths$lengths) >= 8L || !is.null(paths$weights))
}

basis_sizes <- function(bases) {
  vapply(bases, \(basis) length(basis$value), 0L)
}

# The place of each parameter of `bases` among those of `process`.
basis_index <- function(bases, process) {
  cells <- process$moves
  cells$to <- latest_states(cells$to, process$n_recorded)
  unlist(Map(function(basis, member) {
    basis[["index"]] %||% ((member - 1L) * length(cells$from) +
      match_cells(basis, cells, process$n_recorded))
  }, bases, seq_along(bases)))
}

# `x` (matrix, with a column for each parameter of `bases`), with `convert`
# (function of those of one basis, and the basis) applied member by member.
by_basis <- function(x, bases, convert) {
  member <- rep.int(seq_along(bases), basis_sizes(bases))
  do.call(cbind, lapply(unique(member), function(at) {
    convert(x[, member == at, drop = FALSE], bases[[at]])
  }))
}

# `x` (matrix) times `factor`: a matrix, or the diagonal of one.
times_factor <- function(x, factor) {
  if (is.matrix(factor)) x %*% factor else x * rep(factor, each = nrow(x))
}

# How far clusters with these `scores` (matrix) move the parameters of `bases`.
influence_of <- function(scores, bases) {
  by_basis(scores, bases, \(x, basis) times_factor(x, basis$bread))
}

# The scores of the `clusters` (integer by row, or NULL) of `panel`, in the
# parameters `index`. For NULL, a root of the units' sum of squares.
cluster_scores <- function(panel, clusters, index) {
  size <- length(panel$process$theta)
  n_clusters <- max(clusters, 0L)
  check_memory(
    32 * size * if (is.null(clusters)) size else n_clusters,
    "The error of this fit"
  )
  scores <- core(cpp_cluster_scores(
    panel$process, panel, as.integer(clusters), n_clusters,
    new_execution(1L, "Finding the errors")
  ))
  if (is.null(clusters)) {
    covariance_root(scores[index, index, drop = FALSE])
  } else {
    scores[, index, drop = FALSE]
  }
}

# `error`, allowing for the units of `model`, whose data are `panel`. Weights
# leave nothing else to go by. `index` is from basis_index().
with_unit_spread <- function(error, model, panel, index) {
  units <- panel$units
  used <- units$weight > 0 & units$end > units$begin
  weighted <- !is.null(model$spec$n_weighted)
  sizes <- (units$weight * (units$end - units$begin))[used]
  size <- length(panel$process$theta)
  n_groups <- min(sum(used), most_clusters, max(2e6 %/% size, 30))
  if (!weighted && sum(used) < 8L) {
    return(error)
  }
  clusters <- NULL
  if (size > most_clusters || !weighted) {
    group <- (cumsum(used) - 1L) %% n_groups + 1L
    clusters <- rep.int(group, diff(c(units$begin, length(panel$lag) + 1L)))
    sizes <- sum_by(sizes, group[used], n_groups)
  }
  influence <- influence_of(cluster_scores(panel, clusters, index), error$bases)
  if (weighted) {
    n <- if (is.null(clusters)) model$spec$n_weighted else n_groups
    influence <- influence * sqrt(n / max(n - 1, 1))
    error[c("sandwich", "df")] <- list(influence, n - 1)
    member <- rep.int(seq_along(error$bases), basis_sizes(error$bases))
    error$bases <- Map(function(basis, at) {
      with_covariance(basis, influence[, member == at, drop = FALSE])
    }, error$bases, seq_along(error$bases))
  }
  with_excess(error, influence, sizes, if (weighted) "weights" else "units")
}

# `basis` with the covariance crossprod(`root`). Parameters that are drawn apart
# take only its diagonal, as the counts of independent moves that would give it.
with_covariance <- function(basis, root) {
  if (is.matrix(basis$root)) {
    return(replace(basis, "root", list(root)))
  }
  open <- basis$value < 1 - 1e-12
  count <- (1 - basis$value) / colSums(root^2)
  basis$root[open] <- 1 / sqrt(pmin(count, basis$most)[open])
  basis
}

# `bases` of chances that were fitted across gaps or censored records in
# `panel`, which tell less than their expected counts would.
with_missing_information <- function(bases, panel, index) {
  size <- length(panel$process$theta)
  check_work(
    as.double(size) * (length(panel$lag) * 100 + size^2),
    "The error of this fit"
  )
  information <- core(cpp_information(
    panel$process, panel, new_execution(1L, "Finding the errors")
  ))
  member <- rep.int(seq_along(bases), basis_sizes(bases))
  Map(function(basis, at) {
    own <- index[member == at]
    if (length(own) == 0L) {
      return(basis)
    }
    # The total of a row is no parameter, so it is pinned and then taken out.
    same_row <- outer(basis$from, basis$from, `==`)
    scale <- sqrt(basis$bread)
    pinned <- information[own, own] +
      same_row * outer(1 / basis$bread, basis$value)
    parts <- eigen(pinned * outer(scale, scale), symmetric = TRUE)
    root <- t(parts$vectors * scale) / sqrt(pmax(parts$values, 1e-8))
    root <- root - root %*% (same_row * basis$value)
    basis$bread <- crossprod(root)
    with_covariance(basis, root)
  }, bases, seq_along(bases))
}

# `error` with any excess that the `influence` (matrix) of some clusters shows.
# They are the `source` (string), and have these `sizes` (numeric). The estimate
# has `used` (number) of their degrees of freedom.
with_excess <- function(error, influence, sizes, source, used = 1) {
  standard <- by_basis(influence, error$bases, function(x, basis) {
    times_factor(x, inverse_root(basis$root))
  })
  n <- sum(sizes)^2 / sum(sizes^2)
  if (!isTRUE(n - used >= 1.5) || length(standard) == 0L) {
    return(error)
  }
  scale <- if (source == "periods") n / (n - used) else 1
  parts <- svd(standard, nv = 0L)
  parts <- list(values = scale * parts$d^2, vectors = parts$u)
  size <- max(ncol(standard) - sum(vapply(error$bases, function(basis) {
    if (is.matrix(basis$root)) 0L else length(unique(basis$from))
  }, 0L)), 1)
  # The largest eigenvalue of pure noise is near Marchenko and Pastur's edge.
  edge <- (1 + sqrt(size / n) + 0.5 / sqrt(n))^2
  freedom <- size * (n - used)
  shown <- parts$values[1L] > edge ||
    sum(parts$values) / size > stats::qchisq(0.995, freedom) / freedom
  wide <- wide_directions(parts, size, source)
  if (!shown || !any(wide)) {
    return(error)
  }
  root <- sqrt(scale * (1 - 1 / parts$values[wide])) *
    crossprod(parts$vectors[, wide, drop = FALSE], influence)
  error$excess[[source]] <- list(root = root, df = n - used)
  error$text <- c(error$text, if (source != "weights") {
    paste0(
      "The ", source, " differ by more than chance, up to ",
      format_number(parts$values[1L], 2L), " times in variance, and the ",
      "errors allow for that."
    )
  })
  error
}

# Which of the eigenvalues in `parts` (list), of a spread in `size` (number)
# directions between some `source` (string), are to be allowed for?
wide_directions <- function(parts, size, source) {
  values <- parts$values
  # A few periods cannot bound their spread, and get the benefit of the doubt.
  if (source != "units" || sum(values) > least_dispersion * size) {
    return(values > 1 & values[1L] > least_dispersion)
  }
  # One direction alone must not rest on the few units that made a rare move.
  values * (1 - 2 * sqrt(colSums(parts$vectors^4))) > least_dispersion
}

# What turns deviations with the covariance crossprod(`root`) into independent
# standard ones.
inverse_root <- function(root) {
  if (!is.matrix(root)) {
    return(1 / root)
  }
  scale <- pmax(sqrt(colSums(root^2)), 1e-150)
  parts <- svd(times_factor(root, 1 / scale), nu = 0L)
  kept <- parts$d > 1e-6 * parts$d[1L]
  times_factor(parts$v[, kept, drop = FALSE] / scale, 1 / parts$d[kept])
}

# The periods that many units of `records` share, or NULL if they have none: a
# function that gives the period `of` each row of a panel, and any `breaks` at
# which dated records must first be cut.
record_periods <- function(records) {
  rows <- records$rows
  if (!is.null(records$counts)) {
    period <- key_ranks(records$keys["time"])
    return(list(of = \(records, panel) period[panel$row]))
  }
  begins <- rows$time[!ends_run(rows$unit)]
  waves <- unique(begins)
  dated <- length(records$timed) == length(records$model$states)
  if (length(waves) <= most_clusters && length(begins) >= 8 * length(waves) &&
    !dated) {
    starts <- sort(waves)
  } else if (!records$about$continuous ||
    !dated && all(rows$time[records$units$begin] == rows$time[1L])) {
    # Visits from one start are on each unit's own clock.
    return(NULL)
  } else {
    starts <- calendar_starts(range(rows$time), records$paths)
  }
  list(breaks = if (dated) starts, of = function(records, panel) {
    ends <- records$rows$time[panel$row]
    before <- records$rows$time[pmax(panel$row - 1L, 1L)]
    middles <- ifelse(
      panel$lag > 0 & before < ends, (before + ends) / 2, ends - 1e-9
    )
    pmax(findInterval(middles, starts), 1L)
  })
}

# The times at which periods begin that cover the `span` (two numbers) of
# `paths`: years or whole units if there are a few dozen at most, and otherwise
# tenths.
calendar_starts <- function(span, paths) {
  unit <- paths[["clock"]]$unit
  width <- if (is.null(unit)) 1 else 365.25 * units_in_day[[unit]]
  if (diff(span) < 3 * width || diff(span) > 60 * width) {
    width <- diff(span) / 10
  }
  width * (floor(span[1L] / width):floor(span[2L] / width - 1e-9))
}

# For each parameter of `error`: the `variance` that its excess adds, and the
# sum of each part's square over its degrees of freedom, as `spread`.
excess_variances <- function(error) {
  total <- list(variance = 0, spread = 0)
  for (excess in error$excess[names(error$excess) != "weights"]) {
    own <- colSums(excess$root^2)
    total <- Map(`+`, total, list(own, own^2 / excess$df))
  }
  lapply(total, rep_len, sum(basis_sizes(error$bases)))
}

# For each member of `error`, the `variance` of each of its parameters, the part
# of it that is `excess`, and its `df` by Satterthwaite's rule.
parameter_variances <- function(error) {
  extra <- excess_variances(error)
  member <- rep.int(seq_along(error$bases), basis_sizes(error$bases))
  Map(function(basis, at) {
    own <- if (is.matrix(basis$root)) {
      colSums(basis$root^2)
    } else {
      basis$root^2 * (1 - basis$value)
    }
    variance <- own + extra$variance[member == at]
    spread <- own^2 / error$df + extra$spread[member == at]
    list(
      variance = variance, excess = variance - own,
      df = ifelse(spread > 0, variance^2 / spread, Inf)
    )
  }, error$bases, seq_along(error$bases))
}
