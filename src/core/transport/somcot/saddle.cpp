#include "core/transport/somcot/saddle.h"

namespace ergodic {

Distributions::Distributions(const ChainPair& chains, MarginalMethod method)
    : marginals(chains),
      y_given_x(chains.n_pairs()),
      x_given_y(chains.n_pairs()),
      chains_(chains),
      finder_(chains, method) {}

void Distributions::find(const SaddlePoint& point, const Execution& execution) {
  finder_.find(point.logs, marginals, execution);
  const int n = chains_.x.n_states();
  const int m = chains_.y.n_states();
  const Eigen::Map<const Matrix> row_logs(point.log_y_given_x.data(), n, m);
  const Eigen::Map<const Matrix> column_logs(point.log_x_given_y.data(), n, m);
  Eigen::Map<Matrix> rows(y_given_x.data(), n, m);
  Eigen::Map<Matrix> columns(x_given_y.data(), n, m);
  // Columns are reduced row by row, which follows the layout.
  Eigen::RowVectorXd reduced = column_logs.row(0);
  for (int x = 1; x < n; ++x) reduced = reduced.cwiseMax(column_logs.row(x));
  for (int x = 0; x < n; ++x) {
    rows.row(x) = row_logs.row(x).array() - row_logs.row(x).maxCoeff();
    columns.row(x) = column_logs.row(x) - reduced;
  }
  run_kernels().exponentiate(rows.data(), 0, rows.size(), rows.data());
  run_kernels().exponentiate(columns.data(), 0, columns.size(), columns.data());
  reduced.setZero();
  for (int x = 0; x < n; ++x) reduced += columns.row(x);
  reduced = reduced.cwiseInverse();
  for (int x = 0; x < n; ++x) {
    rows.row(x) *= 1 / rows.row(x).sum();
    columns.row(x).array() *= reduced.array();
  }
}

}  // namespace ergodic
