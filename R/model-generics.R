# All that a verb may know of a model. Each kind of model has a method for each
# of these generics, in its own file. None has a default.
#
# A model is an initial distribution, transitions and an emission. Transitions
# may depend on "keys": the time, the step, or covariates. `keys` is always a
# data frame with a column for each, or NULL for a model that has none.

is_model <- function(x) {
  !isS4(x) && inherits(x, c("ergodic_chain", "ergodic_model"))
}

# `model` (the argument `arg`) in today's format, unless it has been damaged.
check_model <- function(model, arg) {
  UseMethod("check_model")
}

# What `model` is like, as from new_traits().
traits <- function(model) {
  UseMethod("traits")
}

# The traits of `model`, with those in the dots in place of the usual ones:
# - `continuous`: its transitions are rates, and not chances;
# - `order`: how many states it remembers;
# - `by`: the names of its keys;
# - `running`: by name, how much each covariate among them rises in a unit of
#   time. Those that stay are left out. NULL if nobody has said;
# - `plain`: it is one transition matrix;
# - `latent`: its true states are not the recorded ones;
# - `draws_first`: a unit's first record is an outcome, and not a given;
# - `layers`: the rows that its transitions() have for each history. A mixture
#   has one for each class;
# - `emits`: its transitions() are between hidden states, which only emission()
#   turns into its own;
# - `regression`: a formula gives its transitions for any keys;
# - `estimated`: it rests on data.
# The field `timing` of a model that came from data sets the rest:
# - `lag`: the steps of the data that one of its moves spans;
# - `step`: the time that one step of the data takes;
# - `unit`: the name of its unit of time or step, if the data had dates;
# - `recording`: how its data were recorded, as in counts-recording.R.
new_traits <- function(model, ...) {
  traits <- list(
    continuous = FALSE, order = 1L, by = NULL, running = NULL, plain = FALSE,
    latent = FALSE, draws_first = FALSE, layers = 1L, emits = FALSE,
    regression = FALSE,
    estimated = inherits(model, "ergodic_fit") || isTRUE(model[["estimated"]]),
    lag = 1, step = 1, unit = NULL, recording = NULL
  )
  own <- c(list(...), model[["timing"]])
  traits[names(own)] <- own
  traits
}

# The distinct `matrices` of `model` for the rows of `keys`, and each row's
# `member` among them. A matrix has rates, or a row of chances for each history.
# A row that has none is an error if it is `needed` (logical, recycled), and
# otherwise has the member NA.
transitions <- function(model, keys = NULL, needed = TRUE) {
  UseMethod("transitions")
}

# The chances of the rows of transitions() for a unit whose keys are in the
# dots, as a matrix with a row for each start. NULL if the starts are those
# rows.
initial <- function(model, ...) {
  UseMethod("initial")
}

# The chance of each recorded state in each hidden one, or NULL if none is
# hidden.
emission <- function(model, ...) {
  UseMethod("emission")
}

# Cuts intervals of continuous time into pieces within which the rates of
# `model` are constant. The intervals begin at `keys` and last for `spans`
# (numeric), and the keys rise at `speeds` (named numeric). Gives the `interval`
# and `lag` of each piece, in order, and the `keys` of its rates.
cut_intervals <- function(model, keys, spans, speeds) {
  UseMethod("cut_intervals")
}

# For how long `model` has transitions, from `keys` (one row) that rise at
# `speeds`. If it repeats them, the length of its cycle. Inf if they have no
# end.
time_span <- function(model, keys, speeds) {
  UseMethod("time_span")
}

# `model` as the core takes it: the `process` from new_process(), and the
# `regime` in it of each row of `keys`. `needed` is as in transitions(). If it
# is `free` (logical), the process has the parameters that a fit estimates.
core_model <- function(model, keys = NULL, needed = TRUE, free = FALSE) {
  UseMethod("core_model")
}

# The positions of the states that `model` never leaves.
absorbing_states <- function(model) {
  UseMethod("absorbing_states")
}

# `model` with its states known. A function gives them only when it is first
# called, here at the first row of `keys`.
with_states <- function(model, keys) {
  UseMethod("with_states")
}

# The models of one matrix each that `model` is made of, as a list.
model_members <- function(model) {
  UseMethod("model_members")
}

# `model` made of `members` in place of its own, and taken as known. Those that
# a function has yet to give pass through `convert` (function of a member).
with_members <- function(model, members, convert = identity) {
  UseMethod("with_members")
}

# `model` without any mark of being an estimate.
as_known <- function(model) {
  UseMethod("as_known")
}

# What the parameters of the estimate `model`, which has one member, rest on.
# See model-error.R.
parameters <- function(model) {
  UseMethod("parameters")
}

# The known models around the estimate `model`, which has one member. `basis`
# is its parameters() after estimate_error(), and `wanted` is as in
# model_draws(). See model-draws.R.
neighbours <- function(model, basis, wanted) {
  UseMethod("neighbours")
}

# The parameters of the process that core_model() gives if it is free.
model_theta <- function(model) {
  UseMethod("model_theta")
}

# The known `model` with the parameters `theta` (numeric) in place of those.
with_theta <- function(model, theta) {
  UseMethod("with_theta")
}

# What those parameters mean to a user, as from new_estimates().
estimates <- function(model) {
  UseMethod("estimates")
}

# A data frame with the labels `from`, `to` and `term`, the `estimate`, and the
# `link` on whose scale it is about normal: "identity", "log" or "logit".
new_estimates <- function(from, to, term, estimate, link) {
  size <- length(estimate)
  list2DF(list(
    from = rep_len(from, size), to = rep_len(to, size),
    term = rep_len(term, size), estimate = unname(estimate),
    link = rep_len(link, size)
  ))
}

# `model` with `convert` (function) applied to each of its members.
map_members <- function(model, convert) {
  with_members(model, lapply(model_members(model), convert), convert)
}

# `model` with the start and the timing of `old`, from which it was made.
inherit_from <- function(model, old) {
  model["start"] <- list(old[["start"]])
  model$timing <- old[["timing"]]
  model
}

model_order <- function(model) {
  traits(model)$order
}

is_estimate <- function(model) {
  !is.null(model) && traits(model)$estimated
}

# Are the model_members() of `model` all the chains that it has?
lists_members <- function(model) {
  is.null(traits(model)$by) ||
    !is.null(model[["keys"]]) && is.null(model[["fun"]])
}

# `model`, which the function called `by` (string) made from `source` (a model)
# and the dots. If `source` is an estimate then so is it, with the same draws.
derived_from <- function(model, source, by, ...) {
  if (is_estimate(source)) {
    model$estimated <- TRUE
    model$derived <- list(source = source, by = by, arguments = list(...))
  }
  model
}
