# Whatever a user gives as a model, as one of ours.

# `x` (the argument named `arg`) as a checked model.
as_model <- function(x, arg = deparse(substitute(x))) {
  check_given(x, arg)
  if (is_model(x)) {
    return(check_model(x, arg))
  }
  if (any(class(x) %in% c("function", "markovchainList")) ||
    length(dim(x)) > 2L) {
    abort(c(
      "{.arg {arg}} holds several matrices, but not when each applies.",
      i = "Wrap it in {.fn varying_chain}, with {.arg by}, or in
           {.fn higher_order_chain}."
    ), "model")
  }
  if (is_foreign_rates(x)) build_continuous_chain(x, arg) else as_chain(x, arg)
}
