released <- readRDS(test_path("fixtures", "0.1.0", "seeded.rds"))

test_that("seeded calls give every value that release 0.1.0 gave", {
  inputs <- seeded_inputs(withr::local_tempdir())
  for (name in names(released)) {
    old <- released[[name]]
    if (name == "somcot") {
      # The automatic steps are another iteration, on the same samples.
      changed <- "distance|trace|rounds|coupling|encoder|decoder"
      old <- old[!grepl(changed, names(old))]
    }
    new <- seeded_values(seeded_calls[[name]], inputs)
    expect_equal(new[names(old)], old, tolerance = 1e-7, info = name)
  }
})
