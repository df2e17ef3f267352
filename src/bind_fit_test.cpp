#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "convert_dense.h"
#include "convert_fit.h"
#include "convert_model.h"
#include "convert_resampling.h"
#include "core/fit_test/fit_test.h"

namespace {

using ergodic::require;
using Kind = ergodic::FitPart::Kind;

// The column `name` of `table`, which has `size` finite numbers.
Rcpp::NumericVector numbers(const Rcpp::List& table, const char* name,
                            std::size_t size) {
  const Rcpp::NumericVector column = table[name];
  require(static_cast<std::size_t>(column.size()) == size &&
              std::all_of(column.begin(), column.end(),
                          [](double x) { return std::isfinite(x); }),
          "The data of the fit are damaged.");
  return column;
}

// The result of fit_problem() in R, with the fit that the core's type points
// to.
class Problem {
 public:
  explicit Problem(const Rcpp::List& list) {
    if (!Rf_isNull(list["rates"])) read_rates(list["rates"]);
    if (!Rf_isNull(list["steps"])) read_steps(list["steps"]);
    require(n_groups_ > 0, "The fit is damaged.");
    core_.reversible = Rcpp::as<bool>(list["reversible"]);
    require(!core_.reversible || n_histories_ == n_states_,
            "A reversible fit has order 1.");
    read_plan(list);
    for (const SEXP part : Rcpp::List(list["parts"])) read_part(part);
  }
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  const ergodic::FitProblem& core() const { return core_; }

  ergodic::Sample as_sample(const Rcpp::List& table) const {
    const std::vector<ergodic::PlannedMove>& moves = core_.plan.moves;
    const std::vector<int> planned =
        ergodic::as_indices(table["planned"], static_cast<int>(moves.size()));
    const std::size_t size = planned.size();
    const std::vector<int> from =
        ergodic::as_indices(table["from"], n_histories_);
    const std::vector<int> to = ergodic::as_indices(table["to"], n_states_);
    const Rcpp::NumericVector lag = numbers(table, "lag", size);
    const Rcpp::NumericVector n = numbers(table, "n", size);
    require(from.size() == size && to.size() == size, "The moves are damaged.");
    ergodic::Sample sample;
    for (R_xlen_t i = 0; i < lag.size(); ++i) {
      require(lag[i] >= 0 && n[i] >= 0, "A lag or a count is negative.");
      sample.push_back(
          {planned[i], from[i], to[i], moves[planned[i]].time, lag[i], n[i]});
    }
    return sample;
  }

 private:
  void read_rates(const Rcpp::List& list) {
    ergodic::FittedRates& rates = rates_.emplace();
    rates.pattern = ergodic::as_rate_pattern(list["pattern"]);
    for (const SEXP group : Rcpp::List(list["groups"])) {
      const ergodic::Vector own = ergodic::as_vector(group);
      require(own.size() == rates.pattern.n_rates() && own.allFinite() &&
                  (own.array() >= 0).all(),
              "The rates of the fit are damaged.");
      rates.groups.push_back(own);
    }
    core_.rates = &rates;
    n_histories_ = n_states_ = rates.pattern.n_states;
    n_groups_ = static_cast<int>(rates.groups.size());
  }

  void read_steps(const Rcpp::List& table) {
    const ergodic::Model& steps = steps_.emplace(ergodic::as_model(table));
    require(!rates_ || (steps.n_states() == n_states_ &&
                        steps.n_histories() == n_states_ &&
                        steps.n_regimes() == n_groups_),
            "The rates of the fit do not match its matrices.");
    core_.steps = &steps;
    n_states_ = steps.n_states();
    n_histories_ = steps.n_histories();
    n_groups_ = steps.n_regimes();
  }

  void read_plan(const Rcpp::List& list) {
    ergodic::Plan& plan = core_.plan;
    const Rcpp::List units = list["units"];
    const Rcpp::List moves = list["moves"];
    const std::vector<int> starts =
        ergodic::as_indices(units["start"], n_histories_);
    const Rcpp::NumericVector n = numbers(units, "n", starts.size());
    const std::vector<int> unit =
        ergodic::as_indices(moves["unit"], static_cast<int>(starts.size()));
    const std::vector<int> group =
        ergodic::as_indices(moves["group"], n_groups_);
    const Rcpp::NumericVector seen = numbers(moves, "seen", unit.size());
    const Rcpp::NumericVector time = numbers(moves, "time", unit.size());
    const Rcpp::NumericVector lag = numbers(moves, "lag", unit.size());
    require(!unit.empty() && group.size() == unit.size(),
            "The plan is damaged.");
    for (int i = 0; i < static_cast<int>(unit.size()); ++i) {
      if (i == 0 || unit[i] != unit[i - 1]) {
        plan.units.push_back(
            {starts[unit[i]], i, i, ergodic::as_count(n[unit[i]])});
      }
      ergodic::PlannedUnit& own = plan.units.back();
      require(lag[i] >= 0 && (own.n == 1 || (own.begin == i && steps_)),
              "The plan is damaged.");
      ++own.end;
      plan.moves.push_back({unit[i], group[i], seen[i] != 0, time[i], lag[i]});
    }
    plan.stop = Rcpp::as<std::vector<double>>(numbers(list, "stop", n_states_));
  }

  // The result of new_part() in R.
  void read_part(const Rcpp::List& list) {
    static const std::map<std::string, Kind> kinds = {
        {"moves", Kind::kGroup},     {"planned", Kind::kPlanned},
        {"time", Kind::kTime},       {"lag", Kind::kLag},
        {"history", Kind::kHistory}, {"steps", Kind::kLongerLags},
        {"trend", Kind::kTrend},     {"frailty", Kind::kFrailty}};
    ergodic::FitPart& part = core_.parts.emplace_back();
    part.kind = kinds.at(Rcpp::as<std::string>(list["kind"]));
    part.n_strata = static_cast<int>(Rf_xlength(list["levels"]));
    const Rcpp::NumericVector values = list["values"];
    bool sound = true;
    if (part.kind == Kind::kPlanned) {
      for (const int stratum : Rcpp::IntegerVector(list["values"])) {
        part.strata.push_back(stratum == NA_INTEGER
                                  ? -1
                                  : ergodic::as_index(stratum, part.n_strata));
      }
      sound = part.strata.size() == core_.plan.moves.size();
    } else if (part.kind == Kind::kLongerLags) {
      part.lags = Rcpp::as<std::vector<int>>(values);
      sound = steps_ && values.size() == part.n_strata && part.n_strata > 0 &&
              part.lags[0] > 1 && std::is_sorted(values.begin(), values.end());
    } else if (part.kind == Kind::kTime || part.kind == Kind::kLag) {
      part.breaks = Rcpp::as<std::vector<double>>(values);
      sound = values.size() + 1 == part.n_strata &&
              (rates_ || part.kind == Kind::kTime);
    } else if (part.kind == Kind::kGroup) {
      sound = part.n_strata == n_groups_;
    } else if (part.kind == Kind::kHistory) {
      sound = part.n_strata == n_states_;
    }
    require(sound, "A part of the test does not match the fit.");
  }

  std::optional<ergodic::Model> steps_;
  std::optional<ergodic::FittedRates> rates_;
  ergodic::FitProblem core_;
  int n_states_ = 0;
  int n_histories_ = 0;
  int n_groups_ = 0;
};

Rcpp::List from_cells(const std::vector<ergodic::TableCell>& cells) {
  std::vector<int> stratum;
  std::vector<int> from;
  std::vector<int> to;
  std::vector<double> observed;
  std::vector<double> expected;
  for (const ergodic::TableCell& cell : cells) {
    stratum.push_back(cell.stratum);
    from.push_back(cell.from);
    to.push_back(cell.to);
    observed.push_back(cell.observed);
    expected.push_back(cell.expected);
  }
  return Rcpp::List::create(
      Rcpp::Named("stratum") = ergodic::as_positions(stratum),
      Rcpp::Named("from") = ergodic::as_positions(from),
      Rcpp::Named("to") = ergodic::as_positions(to),
      Rcpp::Named("observed") = observed, Rcpp::Named("expected") = expected);
}

}  // namespace

// `sample` has the data's moves, as in fit_plan() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_examine_fit(const Rcpp::List& problem,
                           const Rcpp::List& sample) {
  const Problem own(problem);
  const ergodic::FitReport report =
      ergodic::examine_fit(own.core(), own.as_sample(sample),
                           {0, [] { Rcpp::checkUserInterrupt(); }});
  Rcpp::List cells;
  for (const std::vector<ergodic::TableCell>& table : report.cells) {
    cells.push_back(from_cells(table));
  }
  return Rcpp::List::create(
      Rcpp::Named("scores") = ergodic::from_scores(report.scores),
      Rcpp::Named("values") = report.values, Rcpp::Named("cells") = cells);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bootstrap_fit(const Rcpp::List& problem,
                             const Rcpp::List& observed,
                             const Rcpp::NumericVector& key,
                             const Rcpp::NumericVector& range,
                             const Rcpp::List& execution) {
  const Problem own(problem);
  return ergodic::from_resampled(ergodic::bootstrap_fit(
      own.core(), ergodic::as_scores(observed),
      ergodic::as_replicates(key, range), ergodic::as_execution(execution)));
}
