# The terms of a formula as standardised columns of numbers, for any keys.
#
# A "predictor" has the `terms`, `xlevels` and `contrasts` of a linear model,
# the `types` of its keys as a data frame without rows, and for each of its
# `columns` the `term` that it belongs to, and the `centre` and `scale` of its
# values.

# The keys of the user's `formula` (the argument `arg`) in the data `x`: its
# variables, apart from constants that it finds where it was written.
formula_keys <- function(formula, x, arg = "formula") {
  if (!rlang::is_formula(formula, lhs = FALSE) || "." %in% all.vars(formula) ||
    !is.null(attr(stats::terms(formula), "offset")) ||
    attr(stats::terms(formula), "intercept") == 0L) {
    abort(c(
      "{.arg {arg}} must name its terms after a tilde, as {.code ~ age + sex}
       does.",
      i = "It takes no response, dot or offset, and keeps its intercept."
    ), "formula")
  }
  columns <- if (inherits(x, "ergodic_trajectories")) x$covariates else x
  known <- c(clock_keys, if (is.list(columns)) names(columns))
  Filter(x = all.vars(formula), function(name) {
    value <- get0(name, environment(formula))
    name %in% known || is.null(value) || is.function(value) ||
      !(is.atomic(value) && length(value) <= 50L)
  })
}

# `formula`, in which `period(time)` is a factor that changes at `breaks`
# (rising numbers).
with_period_function <- function(formula, breaks) {
  environment(formula) <- new.env(parent = environment(formula))
  # The limits are written into the function, so that it keeps no other data.
  period <- function(time) {
    cut(as.double(time), breaks, right = FALSE, dig.lab = 7L)
  }
  body(period) <- do.call(
    substitute, list(body(period), list(breaks = c(-Inf, breaks, Inf)))
  )
  environment(period) <- baseenv()
  environment(formula)$period <- period
  formula
}

# The model frame of `terms` on `keys`. `xlevels` (list or NULL) are a fit's.
key_frame <- function(terms, keys, xlevels = NULL) {
  tryCatch(
    stats::model.frame(terms, keys, na.action = NULL, xlev = xlevels),
    error = function(error) {
      abort(c(
        "The terms of the formula could not be found for these data.",
        x = "{conditionMessage(error)}"
      ), "formula")
    }
  )
}

# The predictor of `formula`, on the complete `keys` of some data. Its columns
# leave out those that the others determine, whose names are `aliased`.
new_predictor <- function(formula, keys) {
  keys <- list2DF(lapply(keys, function(key) {
    if (is.character(key) || is.factor(key)) factor(key) else key
  }))
  frame <- key_frame(formula, keys)
  single <- vapply(frame, \(x) is.factor(x) && nlevels(x) < 2L, NA)
  if (any(single)) {
    abort(
      "{.val {names(frame)[single]}} has one value in these data, so it can have
       no effect.", "formula"
    )
  }
  terms <- stats::terms(frame)
  x <- finite_terms(stats::model.matrix(terms, frame))
  centre <- c(0, colMeans(x)[-1L])
  deviations <- x - rep(centre, each = nrow(x))
  scale <- sqrt(colMeans(deviations^2))
  scale[scale <= 1e-12 * abs(centre)] <- Inf
  decomposition <- qr(times_factor(deviations, 1 / scale))
  kept <- sort(decomposition$pivot[seq_len(decomposition$rank)])
  list(
    terms = terms, xlevels = stats::.getXlevels(terms, frame),
    contrasts = attr(x, "contrasts"), types = take_rows(keys, integer()),
    columns = colnames(x)[kept], centre = unname(centre[kept]),
    scale = unname(scale[kept]), aliased = colnames(x)[-kept],
    term = c("(Intercept)", labels(terms))[attr(x, "assign")[kept] + 1L]
  )
}

# `x` (a model matrix), unless a term is missing or infinite.
finite_terms <- function(x) {
  if (!is.finite(sum(x))) {
    abort(
      "The term {.val {colnames(x)[!is.finite(colSums(x))][1L]}} is not finite
       for some values of the covariates.", "formula"
    )
  }
  x
}

# The columns of `predictor`, with a row for each of `keys` (data frame).
term_matrix <- function(predictor, keys) {
  types <- predictor$types
  keys <- list2DF(Map(typed_key, keys[names(types)], types, names(types)))
  x <- finite_terms(stats::model.matrix(
    predictor$terms, key_frame(predictor$terms, keys, predictor$xlevels),
    predictor$contrasts
  ))
  x <- unname(x[, predictor$columns, drop = FALSE])
  times_factor(x - rep(predictor$centre, each = nrow(x)), 1 / predictor$scale)
}

# The `values` of the key `name` (string) in the `type` (vector) that it had in
# the fit.
typed_key <- function(values, type, name) {
  # A fit of msm does not say the type of a key that is inside a function.
  if (is.complex(type)) {
    return(values)
  }
  if (is.factor(type)) {
    at <- match(as_label(values), levels(type))
    if (anyNA(at)) {
      abort(c(
        "The fit has no {name}
         {list_labels(unique(as_label(values)[is.na(at)]))}.",
        i = "It has {list_labels(levels(type))}."
      ), "key")
    }
    return(structure(at, levels = levels(type), class = class(type)))
  }
  if (is.logical(type) && all(values %in% 0:1)) values <- values == 1
  if (!identical(oldClass(values), oldClass(type)) ||
    mode(values) != mode(type)) {
    abort(c(
      "{.val {name}} must be of the class {.cls {class(type)}}, as in the fit.",
      x = "It is {describe(values)}."
    ), "key")
  }
  values
}

# `coefficients` (matrix, with a row for each column of `predictor`) on the
# scale of the user's own terms.
raw_coefficients <- function(coefficients, predictor) {
  raw <- coefficients / predictor$scale
  raw[1L, ] <- raw[1L, ] - colSums(raw * predictor$centre)
  raw
}
