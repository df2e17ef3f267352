#' How data were recorded, and what each model does with them
#'
#' @name recording
NULL
