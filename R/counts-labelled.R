# Values with labels, as the haven package reads them from Stata, SPSS and SAS.
# They are read through their attributes, so that haven need not be installed.

is_labelled <- function(x) {
  inherits(x, "haven_labelled") ||
    inherits(x, "labelled") && !is.null(attr(x, "labels", exact = TRUE))
}

# The values of `x` (labelled), without the labels.
bare_values <- function(x) {
  as.vector(unclass(x))
}

# `x` (labelled) as a factor of its labels, in the order of their values. A
# value without a label is its own. It is missing if the file declares it so, or
# if `na` (vector or NULL) lists it or its label. The values themselves are kept
# if the user's `states` (vector or NULL) are those.
labelled_states <- function(x, na, states) {
  values <- bare_values(x)
  named <- attr(x, "labels", exact = TRUE)
  known <- sort(unique(c(unname(named), values)), method = "radix")
  labels <- as_label(names(named))[match(known, named)]
  labels[is.na(labels)] <- as_label(known[is.na(labels)])
  na <- if (is.atomic(na)) as_label(na)
  range <- attr(x, "na_range")
  missing <- labels %in% na | as_label(known) %in% na |
    known %in% attr(x, "na_values")
  if (length(range) == 2L) {
    missing <- missing | known >= range[1L] & known <= range[2L]
  }
  seen <- !missing & known %in% values
  if (is.atomic(states) && all(as_label(known[seen]) %in% as_label(states))) {
    labels <- as_label(known)
  }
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
  labels[missing] <- NA
  factor(labels, unique(labels[!missing]))[match(values, known)]
}
