#include "convert_panel.h"

#include <algorithm>
#include <cmath>

namespace ergodic {
namespace {

constexpr const char* kDamagedModel = "The model is damaged.";
constexpr const char* kDamagedData = "The records are damaged.";

// `list` has the positions `from` and `to`, in the order of the rows.
SparseRows as_pattern(const Rcpp::List& list, int n_columns) {
  const int n_rows = Rcpp::as<int>(list["n_rows"]);
  const std::vector<int> from = as_indices(list["from"], n_rows);
  const std::vector<int> to = as_indices(list["to"], n_columns);
  require(from.size() == to.size(), kDamagedModel);
  SparseRows cells;
  for (std::size_t at = 0; at < from.size(); ++at) {
    require(at == 0 ||
                std::tie(from[at - 1], to[at - 1]) < std::tie(from[at], to[at]),
            kDamagedModel);
    while (cells.n_rows() < from[at]) cells.close_row();
    cells.add(to[at], 1);
  }
  while (cells.n_rows() < n_rows) cells.close_row();
  return cells;
}

// The result of cell_table() in R.
CellTable as_table(const Rcpp::List& list, int n_columns, bool chances,
                   int n_parameters) {
  CellTable table;
  table.cells = as_pattern(list, n_columns);
  table.chances = chances;
  const Rcpp::NumericMatrix base = list["base"];
  require(base.nrow() == table.cells.n_cells() && base.ncol() > 0,
          kDamagedModel);
  table.base = Eigen::Map<const Matrix>(base.begin(), base.ncol(), base.nrow());
  require(table.base.allFinite() && (table.base.array() >= 0).all(),
          kDamagedModel);
  table.parameters = as_optional_indices(list["parameters"], n_parameters);
  Eigen::Index width = table.is_free() ? table.base.rows() : 0;
  if (!Rf_isNull(list["design"])) {
    table.design = std::make_shared<const Matrix>(as_matrix(list["design"]));
    width = table.design->cols();
    require(table.base.rows() == 1 && table.design->allFinite(), kDamagedModel);
  }
  require(static_cast<Eigen::Index>(table.parameters.size()) ==
              width * table.cells.n_cells(),
          kDamagedModel);
  for (int row = 0; chances && row < table.cells.n_rows(); ++row) {
    require(table.cells.size(row) > 0, kDamagedModel);
  }
  return table;
}

bool has_regime(const CellTable& table, int regime) {
  return regime >= 0 && (regime < table.n_regimes() ||
                         (table.n_regimes() == 1 && !table.design));
}

Panel read_panel(const Rcpp::List& list, const Process& process,
                 const char* extent) {
  const Rcpp::NumericVector lag = list["lag"];
  const Rcpp::IntegerVector regime = list["regime"];
  const Rcpp::IntegerVector record = list["record"];
  const Rcpp::IntegerVector sight = list["sight"];
  const Rcpp::LogicalVector watched = list["watched"];
  const R_xlen_t size = lag.size();
  require(regime.size() == size && record.size() == size &&
              sight.size() == size && watched.size() == size,
          kDamagedData);
  Panel panel;
  panel.rows.resize(size);
  for (int at = 0; at < size; ++at) {
    Row& row = panel.rows[at];
    row = {lag[at],
           regime[at] == NA_INTEGER ? -1 : regime[at] - 1,
           0,
           at,
           static_cast<Sight>(
               as_index(sight[at], static_cast<int>(Sight::kGap) + 1)),
           watched[at] != 0};
    require(row.lag >= 0 && std::isfinite(row.lag) &&
                has_regime(process.moves, row.regime) &&
                has_regime(process.initial, row.regime),
            kDamagedData);
    if (row.sight == Sight::kStart) {
      row.record = as_index(record[at], process.initial.cells.n_rows());
    } else if (row.sight == Sight::kVisit) {
      row.record = as_index(record[at], process.records.n_rows());
    } else if (row.sight == Sight::kEntry) {
      require(process.has_timed(), kDamagedData);
      row.record = as_index(record[at], process.n_recorded);
    }
  }
  const Rcpp::List units = list["units"];
  const std::vector<int> begin =
      as_indices(units["begin"], static_cast<int>(size));
  const std::vector<int> end =
      as_indices(units[extent], static_cast<int>(size));
  const Rcpp::NumericVector weight = units["weight"];
  require(end.size() == begin.size() &&
              static_cast<std::size_t>(weight.size()) == begin.size(),
          kDamagedData);
  for (int at = 0; at < weight.size(); ++at) {
    require(begin[at] <= end[at] && weight[at] >= 0 &&
                panel.rows[begin[at]].sight == Sight::kStart,
            kDamagedData);
    panel.units.push_back({static_cast<std::size_t>(begin[at]),
                           static_cast<std::size_t>(end[at]) + 1, weight[at]});
  }
  return panel;
}

}  // namespace

Vector as_theta(const Rcpp::List& process) {
  return as_vector(process["theta"]);
}

Process as_process(const Rcpp::List& list) {
  const Vector theta = as_theta(list);
  const int n_parameters = static_cast<int>(theta.size());
  const int n_true = Rcpp::as<int>(Rcpp::List(list["moves"])["n_rows"]);
  Process process;
  process.continuous = Rcpp::as<bool>(list["continuous"]);
  process.direct = Rcpp::as<bool>(list["direct"]);
  process.n_recorded = Rcpp::as<int>(list["n_recorded"]);
  require(n_true > 0 && process.n_recorded > 0, kDamagedModel);
  process.moves =
      as_table(list["moves"], n_true, !process.continuous, n_parameters);
  process.initial = as_table(list["initial"], n_true, true, n_parameters);
  process.emission =
      as_table(list["emission"], process.n_recorded, true, n_parameters);
  process.records = as_pattern(list["records"], process.n_recorded);
  process.timed = as_flags(list["timed"], n_true);
  require(process.emission.cells.n_rows() == n_true &&
              process.records.n_rows() >= process.n_recorded &&
              (!process.direct || n_true % process.n_recorded == 0),
          kDamagedModel);
  process.set(theta);
  return process;
}

Panel as_panel(const Rcpp::List& panel, const Process& process) {
  return read_panel(panel, process, "end");
}

Plan as_plan(const Rcpp::List& panel, const Process& process) {
  Plan plan{read_panel(panel, process, "planned_end"),
            as_counts(Rcpp::List(panel["units"])["copies"]),
            as_optional_indices(panel["censoring"], process.records.n_rows()),
            Rcpp::as<std::vector<double>>(panel["stop"])};
  const auto fits = [](const auto& values, std::size_t size) {
    return values.empty() || values.size() == size;
  };
  require(fits(plan.copies, plan.panel.units.size()) &&
              fits(plan.censoring, plan.panel.rows.size()) &&
              static_cast<int>(plan.stop.size()) == process.n_recorded,
          kDamagedData);
  return plan;
}

}  // namespace ergodic
