# Occupancy samples from a chain.

# A source of samples at `gamma` (number) from the chain that `input` (from
# as_chain_input()) gives or estimates. It lasts only as long as this session.
occupancy_sampler <- function(input, gamma) {
  shares <- input[["shares"]] %||% input_shares(input, gamma)
  execution <- new_execution(label = "Solving")
  core(cpp_occupancy_sampler(input, gamma, shares, draw_key(), execution))
}

# The positions `from` and `to` of the next `n` (number) draws of `sampler`.
next_draws <- function(sampler, n) {
  execution <- new_execution(label = "Sampling")
  core(cpp_draw_occupancy(sampler, n, execution))
}
