# The one conversion of a column, whatever its role. It undoes the types that
# databases and statistical files bring: haven's labels and missing codes,
# 64-bit integers, and spans of time. haven's are read through their attributes.

# `values` (any column) as a plain vector or factor, as dates, or as a difftime.
# Labelled values lose their labels, and are NA where the file declares them
# missing. 64-bit integers are numbers, or text if a double cannot hold them.
# `what` (string) names the column in an error.
plain_column <- function(values, what) {
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  # scale() leaves a matrix of one column.
  if (is.matrix(values) && ncol(values) == 1L) values <- values[, 1L]
  if (!is_path(values) || isS4(values) ||
    is.factor(values) && !is_sound_factor(values)) {
    abort(c(
      "{what} must be a plain vector.",
      x = "It is {describe(values)}."
    ), "column")
  }
  if (is_labelled(values)) {
    bare <- as.vector(unclass(values))
    replace(bare, is_declared_missing(bare, values), NA)
  } else if (inherits(values, "integer64")) {
    check_installed("bit64", "read 64-bit integers")
    numbers <- suppressWarnings(as.double(values))
    exact <- all(abs(numbers) < 2^53, na.rm = TRUE)
    if (exact) numbers else as.character(values)
  } else if (inherits(values, c("difftime", "ITime"))) {
    .difftime(as.double(unclass(values)), attr(values, "units") %||% "secs")
  } else {
    values
  }
}

# plain_column() for a weight or a count. Numbers may come as text or levels.
number_column <- function(values, what) {
  values <- plain_column(values, what)
  if (is.character(values) || is.factor(values)) {
    values <- typed_labels(as_label(values), what = what)
  }
  if (inherits(values, "difftime")) as.double(values) else values
}

# plain_column() for a covariate. Labelled values are categories if every one
# that occurs has a label, and otherwise numbers.
key_column <- function(values, what) {
  plain <- plain_column(values, what)
  if (is_labelled(values)) {
    named <- attr(values, "labels", exact = TRUE)
    if (is.character(plain) || all(plain %in% c(named, NA))) {
      return(state_columns(list(values))[[1L]])
    }
    if (any(named %in% plain[!is.na(plain)])) {
      inform("{what} is read as numbers, also where they have the
              label{?s} {.val {names(named)[named %in% plain]}}.")
    }
  }
  if (is.character(plain)) plain <- as_label(plain)
  if ("" %in% levels(plain)) plain <- factor(plain, exclude = c(NA, ""))
  unname(if (inherits(plain, "difftime")) as.double(plain) else plain)
}

# plain_column() for `columns` (list of vectors) that hold the same states. If
# any has labels, each becomes a factor of those, in the order of their values.
# A value is missing if `na` (vector or NULL) lists it or its label. The values
# themselves are kept if the user's `states` (vector or NULL) are those.
state_columns <- function(columns, na = NULL, states = NULL) {
  objects <- which(vapply(columns, is.object, NA))
  objects <- objects[!vapply(columns[objects], is.factor, NA)]
  if (length(objects) == 0L) {
    return(columns)
  }
  dictionaries <- lapply(Filter(is_labelled, columns[objects]), attr, "labels")
  own <- if (length(dictionaries) > 0L) lapply(columns, attr, "labels")
  columns[objects] <- lapply(columns[objects], plain_column, "Each path")
  if (is.null(own)) {
    return(columns)
  }
  na <- given_labels(na)
  coded <- !vapply(columns, is.factor, NA)
  dictionaries <- unique(dictionaries)
  columns[coded] <- Map(function(values, named) {
    replace(values, as_label(values) %in% na | values %in%
      named[as_label(names(named)) %in% na], NA)
  }, columns[coded], own[coded])
  seen <- as_label(unique(unlist(columns[coded], use.names = FALSE)))
  if (!all(seen %in% c(given_labels(states), NA))) {
    columns[coded] <- Map(label_values, columns[coded], own[coded],
      MoreArgs = list(dictionaries = dictionaries, sure = !is.null(states))
    )
    # Value labels often list answers, such as a refusal, that nobody gave.
    given <- unique(unlist(lapply(columns[coded], function(column) {
      levels(column)[unique(column)]
    })))
    order <- unique(unlist(lapply(columns[coded], levels)))
    columns[coded] <- lapply(columns[coded], factor, intersect(order, given))
  }
  columns
}

# `values` (vector) as a factor of their labels. `named` (vector or NULL, named
# by label) has their own, and `dictionaries` (list of such) those of all the
# columns, from which a value without a label takes one. Unless the user is
# `sure` (logical) of the labels, two wordings for one value are refused.
label_values <- function(values, named, dictionaries, sure) {
  known <- sort(unique(c(unname(named), values)), method = "radix")
  seen <- known %in% values
  label_in <- function(named) as_label(names(named))[match(known, named)]
  labels <- label_in(named)
  for (other in dictionaries) {
    theirs <- label_in(other)
    # Waves may also give their codes to the same labels in another order.
    recoded <- !is.na(label_in(named)) &
      (labels %in% names(other) | theirs %in% names(named))
    clash <- which(seen & labels != theirs & !recoded)[1L]
    if (!is.na(clash) && !sure) {
      abort(c(
        "The value {as_label(known[clash])} is labelled both
         {quoted(labels[clash])} and {quoted(theirs[clash])}.",
        i = "If it is one state, give the values as {.arg states}, or use
             {.code haven::zap_labels()}. If those are two, give all the labels
             as {.arg states}."
      ), "states")
    }
    labels[is.na(labels)] <- theirs[is.na(labels)]
  }
  labels[is.na(labels)] <- as_label(known[is.na(labels)])
  twins <- twin_labels(known[seen], labels[seen])
  if (length(twins) > 0L) {
    abort(c(
      "The values {list_labels(as_label(twins))} share the label
       {quoted(labels[match(twins[1L], known)])}.",
      i = "To make them one state, use {.code haven::as_factor()}. To keep them
           apart, use {.code haven::zap_labels()}. If they mean a missing state,
           list the label in {.arg na}."
    ), "states")
  }
  factor(labels, unique(labels))[match(values, known)]
}

is_labelled <- function(x) {
  inherits(x, "haven_labelled") ||
    inherits(x, "labelled") && !is.null(attr(x, "labels", exact = TRUE))
}

# Which of the `bare` (vector) values of the labelled `column` does its file
# declare missing?
is_declared_missing <- function(bare, column) {
  range <- attr(column, "na_range") %||% c(NA, NA)
  bare %in% attr(column, "na_values") |
    (bare >= range[1L] & bare <= range[2L]) %in% TRUE
}

# Has `x` (any value) the shape of one value for each state: a vector, one row
# or column, or a data frame of labels and values?
is_one_sided <- function(x) {
  length(dim(x)) < 2L || length(dim(x)) == 2L && min(dim(x)) == 1L ||
    is.data.frame(x) && ncol(x) == 2L && !is.numeric(x[[1L]])
}

# `x` (the argument `arg`), which has one value for each state, as a vector. A
# table of one row or one column gives its labels as names.
state_values <- function(x, arg) {
  what <- paste0("`", arg, "`")
  if (is.data.frame(x)) {
    if (ncol(x) == 2L && !is.numeric(x[[1L]])) {
      labels <- as_label(key_column(x[[1L]], what))
      x <- stats::setNames(number_column(x[[2L]], what), labels)
    } else {
      x[] <- lapply(x, number_column, what)
      x <- as.matrix(x)
    }
  }
  if (length(dim(x)) < 2L) {
    plain <- if (is.numeric(x) && is.object(x) && !is.table(x)) {
      number_column(x, what)
    }
    return(if (is.null(plain)) x else stats::setNames(plain, names(x)))
  }
  if (length(dim(x)) > 2L || min(dim(x)) != 1L) {
    abort(c(
      "{.arg {arg}} must have one value for each state.",
      x = "It is a table of {paste(dim(x), collapse = ' by ')}."
    ), "shape")
  }
  labels <- if (ncol(x) > 1L) colnames(x) else rownames(x) %||%
    if (nrow(x) == 1L) colnames(x)
  stats::setNames(as.vector(x), labels)
}
