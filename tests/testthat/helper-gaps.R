# Sparse chains that are not reversible, each a list of its `matrix` and of its
# absolute `gap` by a closed form. tools/bench/spectral_gaps.R uses them too.

gap_case <- function(from, to, chance, gap) {
  n <- max(from)
  list(
    matrix = Matrix::sparseMatrix(from, to, x = chance, dims = c(n, n)),
    gap = gap
  )
}

# The eigenvalues are sums of the chances times roots of unity. One minus a
# squared modulus is summed without subtraction.
circulant_case <- function(n, offsets, p) {
  steps <- c(outer(offsets, offsets, `-`))
  angles <- outer(seq_len(n - 1), steps) %% n / n
  loss <- min(2 * sinpi(angles)^2 %*% c(outer(p, p)))
  gap_case(
    rep(seq_len(n), length(p)), c(outer(seq_len(n) - 1, offsets, `+`) %% n + 1),
    rep(p, each = n), loss / (1 + sqrt(1 - loss))
  )
}

# The age of a part that fails at age i with chance `hazard[i]`, and is renewed.
age_case <- function(hazard, gap) {
  n <- length(hazard)
  gap_case(c(1:n, 1:n), c(rep(1, n), 2:n, n), c(hazard, 1 - hazard), gap)
}

# Apart from 1, every eigenvalue is 0.
streak_case <- function(n, advance) age_case(rep(1 - advance, n), 1)

# A part that is renewed at age n at the latest. The eigenvalues are 1 - hazard
# times the n-th roots of unity.
scrapped_case <- function(n, hazard) age_case(c(rep(hazard, n - 1), 1), hazard)

# The least 1 - |z| over the roots other than 1 of a polynomial of degree `n`,
# by Newton's `step` from all round the unit circle.
root_gap <- function(n, step) {
  z <- exp(1i * pi * (seq_len(4 * n) - 0.5) / (4 * n))
  for (i in 1:60) z <- z - step(z)
  found <- which(Mod(step(z)) < 1e-14 & Mod(z - 1) > 1 / n & Mod(z) < 1)
  1 - max(Mod(z[found]))
}

# A part that lasts `short` steps with chance `p`, and else `n`.
two_lives_case <- function(n, short, p) {
  k <- n - short
  age_case(replace(numeric(n), c(short, n), c(p, 1)), root_gap(n, function(z) {
    (z^n - p * z^k - (1 - p)) / (n * z^(n - 1) - p * k * z^(k - 1))
  }))
}

# A part whose life is uniform on 1 to `n`.
uniform_life_case <- function(n) {
  age_case(1 / (n:1), root_gap(n, function(z) {
    (n * z^n * (z - 1) - z^n + 1) / (n * (n + 1) * z^(n - 1) * (z - 1))
  }))
}

dense_case <- function(x) {
  moduli <- sort(Mod(eigen(x, only.values = TRUE)$values), TRUE)
  at <- which(x > 0)
  gap_case(row(x)[at], col(x)[at], x[at], 1 - moduli[2])
}

# Each of these changes a case in a way whose effect on the gap is known.

# The last two states. It adds only the eigenvalue 0.
pairs_of <- function(case) {
  cells <- Matrix::summary(case$matrix)
  cells$pair <- seq_len(nrow(cells))
  moves <- merge(cells, cells, by.x = "j", by.y = "i")
  gap_case(moves$pair.x, moves$pair.y, moves$x.y, case$gap)
}

# Two chains side by side. The eigenvalues are the products of theirs.
product_of <- function(a, b) {
  list(matrix = Matrix::kronecker(a$matrix, b$matrix), gap = min(a$gap, b$gap))
}

renumbered <- function(case) {
  order <- sample.int(nrow(case$matrix))
  list(matrix = case$matrix[order, order], gap = case$gap)
}

reversed <- function(case) {
  list(matrix = time_reversal(case$matrix)$matrix, gap = case$gap)
}

# A return to the first state scales every other eigenvalue by 1 - `chance`.
with_restarts <- function(case, chance) {
  x <- (1 - chance) * case$matrix
  x[, 1] <- x[, 1] + chance
  list(matrix = x, gap = chance + (1 - chance) * case$gap)
}

# Only for a case whose other eigenvalues are 0.
made_lazy <- function(case, holding) {
  still <- Matrix::Diagonal(nrow(case$matrix))
  x <- (1 - holding) * case$matrix + holding * still
  list(matrix = x, gap = 1 - holding)
}

# A lazy streak beside a chain of gap 0.7. Its gap is 0.5, from a large Jordan
# block that no merging of states can remove.
hidden_streak <- function(n) {
  kronecker((streak_matrix(n) + diag(n)) / 2, rbind(c(0.7, 0.3), c(0.4, 0.6)))
}
