#include "core/examine/step_tally.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/chain/row_sampler.h"

namespace ergodic {

struct StepPlan {
  // Planned rows that have the same regime, sight and strata.
  struct RowKind {
    int example;
    // Where its copy of the chain begins in the sampler.
    int first_row;
  };
  // A move at one kind of row, as the sampler numbers them.
  struct Cell {
    // Its kind of shared visit, or -1 if it is no visit.
    int visit;
    // The history that it leaves, and the state that it enters.
    int from;
    int to;
    // One more than the state that comes before the next history, or 0.
    int before;
    double stop;
  };

  std::vector<RowKind> kinds;
  std::vector<int> kind_of_row;
  std::vector<Cell> cells;
  // The first record of each unit.
  std::vector<int> starts;
  // Null, or the values of the score for speed.
  const double* values;
  RowSampler sampler;
};

namespace {

bool suits_tallies(const Examination& examination) {
  using Ask = Question::Kind;
  const auto asked = [&](Ask kind) {
    return std::count_if(
        examination.questions.begin(), examination.questions.end(),
        [&](const Question& question) { return question.kind == kind; });
  };
  const SparseRows& starts = examination.process.initial.cells;
  return examination.sparse && !examination.shared.kinds.empty() &&
         examination.plan.copies.empty() &&
         starts.n_cells() == starts.n_rows() && asked(Ask::kSpeed) <= 1 &&
         asked(Ask::kDuration) == 0 &&
         std::none_of(examination.tables.begin(), examination.tables.end(),
                      [](const Strata& strata) { return strata.clustered; });
}

}  // namespace

std::shared_ptr<const StepPlan> StepTally::plan(const Examination& examination,
                                                const Process& truth) {
  if (!suits_tallies(examination)) return nullptr;
  const std::vector<Row>& rows = examination.plan.panel.rows;
  const SparseRows& cells = truth.moves.cells;
  const double* values = nullptr;
  for (const Question& question : examination.questions) {
    if (question.kind == Question::Kind::kSpeed)
      values = question.values.data();
  }
  const std::size_t most_kinds =
      rows.size() / 4 / (truth.n_recorded + 1) / cells.n_cells();
  std::vector<StepPlan::RowKind> kinds;
  std::vector<int> kind_of_row(rows.size());
  std::map<std::vector<int>, int> known;
  std::vector<int> traits;
  std::vector<StepPlan::Cell> moves;
  std::vector<int> starts;
  SparseRows chances;
  std::vector<double> scratch;
  for (const Unit& unit : examination.plan.panel.units) {
    starts.push_back(rows[unit.begin].record);
    for (std::size_t at = unit.begin + 1; at < unit.end; ++at) {
      const int visit =
          rows[at].sight == Sight::kVisit ? examination.shared.kinds[at] : -1;
      const bool plain = visit >= 0
                             ? values == nullptr || !std::isnan(values[at])
                             : rows[at].sight == Sight::kGap ||
                                   rows[at].sight == Sight::kStart;
      if (!plain || rows[at].lag != 1) return nullptr;
      traits = {rows[at].regime, visit, static_cast<int>(rows[at].sight)};
      for (const Strata& strata : examination.tables) {
        if (!strata.of_row.empty()) traits.push_back(strata.of_row[at]);
      }
      const auto [found, fresh] =
          known.try_emplace(traits, static_cast<int>(kinds.size()));
      kind_of_row[at] = found->second;
      if (!fresh) continue;
      if (kinds.size() == most_kinds) return nullptr;
      kinds.push_back({static_cast<int>(at), chances.n_rows()});
      const double* const own = truth.moves.at(rows[at].regime, scratch);
      for (int from = 0; from < cells.n_rows(); ++from) {
        for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
          chances.add(cells.columns[cell], own[cell]);
          const int to = cells.columns[cell] % truth.n_recorded;
          const int earliest = from / (truth.n_true() / truth.n_recorded);
          moves.push_back(
              {visit, from, to, visit < 0 ? 0 : 1 + earliest,
               rows[at].sight == Sight::kGap ? 0 : examination.plan.stop[to]});
        }
        chances.close_row();
      }
    }
  }
  if (kinds.empty()) return nullptr;
  return std::make_shared<const StepPlan>(
      StepPlan{std::move(kinds), std::move(kind_of_row), std::move(moves),
               std::move(starts), values, RowSampler(chances)});
}

StepTally::StepTally(const Examination& examination,
                     std::shared_ptr<const StepPlan> plan)
    : examination_(&examination),
      plan_(std::move(plan)),
      tallies_(plan_->cells.size() * (examination.process.n_recorded + 1)),
      residuals_(plan_->cells.size()),
      moves_(examination.plan.panel.rows.size()) {}

void StepTally::walk(Stream& shared_stream, const Worker& worker) {
  const Plan& plan = examination_->plan;
  const StepPlan& steps = *plan_;
  const std::vector<int>& starts = examination_->process.initial.cells.columns;
  // A copy stays in registers.
  Stream stream = shared_stream;
  ends_.clear();
  for (const Unit& unit : plan.panel.units) {
    int history = starts[steps.starts[ends_.size()]];
    std::size_t at = unit.begin + 1;
    for (bool going = true; going && at < unit.end; ++at) {
      if (at % kRowsPerLook <= 1) worker.checkpoint();
      const StepPlan::RowKind& kind = steps.kinds[steps.kind_of_row[at]];
      const RowSampler::Move next =
          steps.sampler.draw(kind.first_row + history, stream);
      moves_[at] = next.cell;
      history = next.to;
      const double stop = steps.cells[next.cell].stop;
      going = stop == 0 || stream.uniform() >= stop;
    }
    ends_.push_back(at);
  }
  shared_stream = stream;
}

void StepTally::draw(Stream& stream, LongerLags* lags, const Worker& worker) {
  // Counting apart from the walk, no sum has to wait for a draw.
  walk(stream, worker);
  const StepPlan::Cell* const cells = plan_->cells.data();
  const double* const values = plan_->values;
  const int width = examination_->process.n_recorded + 1;
  std::fill(tallies_.begin(), tallies_.end(), Tally());
  const std::size_t* end = ends_.data();
  for (const Unit& unit : examination_->plan.panel.units) {
    const double weight = unit.weight;
    int before = 0;
    for (std::size_t at = unit.begin + 1; at < *end;) {
      const int* const run = &moves_[at];
      const int visit = cells[*run].visit;
      int n = 0;
      for (; at < *end && cells[run[n]].visit == visit; ++at, ++n) {
        Tally& tally = tallies_[run[n] * width + before];
        const double x = values == nullptr ? 0 : values[at];
        tally.weight += weight;
        tally.sums += weight * Double2{x, x * x};
        before = cells[run[n]].before;
      }
      if (lags != nullptr)
        lags->count(visit, n, weight, [&](int k) { return cells[run[k]]; });
    }
    ++end;
  }
  make_panel();
}

void StepTally::make_panel() {
  const Process& process = examination_->process;
  panel_.rows.clear();
  panel_.units.clear();
  tally_of_unit_.clear();
  for (std::size_t at = 0; at < tallies_.size(); ++at) {
    const std::size_t move = at / (process.n_recorded + 1);
    const StepPlan::Cell& cell = plan_->cells[move];
    if (tallies_[at].weight == 0 || cell.visit < 0) continue;
    Row visit =
        examination_->plan.panel
            .rows[plan_->kinds[move / process.moves.cells.n_cells()].example];
    visit.record = cell.to;
    panel_.units.push_back(
        {panel_.rows.size(), panel_.rows.size() + 2, tallies_[at].weight});
    panel_.rows.push_back({0, visit.regime, cell.from, visit.planned});
    panel_.rows.push_back(visit);
    tally_of_unit_.push_back(static_cast<int>(at));
  }
}

const StepTally::Tally& StepTally::complete(Prediction& seen) {
  const int at = tally_of_unit_[seen.unit];
  const int width = examination_->process.n_recorded + 1;
  seen.before = at % width - 1;
  residuals_[at / width] = {seen.excess, seen.variance};
  return tallies_[at];
}

Frailty StepTally::frailty() const {
  const std::vector<Unit>& units = examination_->plan.panel.units;
  Frailty result;
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    for (std::size_t at = units[unit].begin + 1; at < ends_[unit]; ++at) {
      const auto [excess, variance] = residuals_[moves_[at]];
      result.add(static_cast<int>(unit), units[unit].weight, excess, variance);
    }
  }
  return result;
}

}  // namespace ergodic
