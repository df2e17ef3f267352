# nolint start: line_length_linter.
#' How data were recorded, and what each model does with them
#'
#' The same rows mean different things if they are visits, or the dates of
#' moves. So say how they were recorded, with the arguments of [trajectories()].
#' Every fit and test takes those too. The recording is stored with the data,
#' and a fit applies its own to new data that do not say.
#'
#' | Your data | Say |
#' |---|---|
#' | Visits, and the dates of deaths | `timed = "dead"` |
#' | The date of every move | `timed = TRUE`, and `until` unless each unit has a closing row |
#' | Waves that the living may miss, and the dead never | `timed = "dead"` |
#' | A code for "alive, state unknown" | `censored = list("99" = c("well", "ill"))` |
#' | A log in which events follow a default | `absorbing = "D"` |
#' | Clicks, whose times do not matter | `step = "visit"` |
#'
#' @section When the data disagree:
#' If the data contradict their recording, you get an error that names the
#' argument to give. It is asked if moves that are taken as found at visits come
#' too soon for that, or the reverse; if a log leaves stays open, or has dated
#' moves after its last visits; if too few exits follow the gaps; if a snapshot
#' hides an exit; if irregular visits are taken as steps; if paths end in a
#' state that the model leaves; and if paths are copies. Sound data are
#' questioned less than once in a hundred times.
#' `options(ergodic.check_recording = FALSE)` turns the check off, for a
#' simulation study of data that are known to be sound.
#'
#' Where the data cannot tell, `summary()` of a result lists what it has
#' assumed.
#'
#' @section What takes what:
#' Each cell is answered rightly, or refused with the reason.
#'
#' | | Gaps | `timed`, `censored` | Weights | Counts | Irregular times |
#' |---|---|---|---|---|---|
#' | [fit_chain()], [fit_test()], [identity_test()], [logLik()][logLik.ergodic_model] | Yes | Yes | Yes | If split by the model's keys | In continuous time |
#' | [fit_hidden()], [fit_mixture()], [hidden_states()], [prevalence()] | Yes | Yes | Yes | No | In continuous time |
#' | [chain_monitor()] | Yes | Yes | No | No | In continuous time |
#' | [homogeneity_test()] | Yes | No | Yes | Yes | No |
#' | [select_order()] | Yes | No | Yes | No | No |
#' | [equivalence_test()] | Yes | No | No | Yes | No |
#' | [order_test()], [reversibility_test()] | Yes | No | No | No | No |
#'
#' Forecasts, passage times, rewards and simulations take every kind of model.
#' Gaps, mixing times and distances need one matrix of chances.
#' [identity_test()] allows for the error of any estimate that knows it. The
#' monitor, the equivalence test and [minimax_test()] need a known model.
#' @name recording
NULL
# nolint end
