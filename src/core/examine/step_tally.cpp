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
    // Its kind of shared visit, or -1 if it is no visit.
    int visit;
  };

  std::vector<RowKind> kinds;
  std::vector<int> kind_of_row;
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
  SparseRows chances;
  std::vector<double> scratch;
  for (const Unit& unit : examination.plan.panel.units) {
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
      kinds.push_back({static_cast<int>(at), chances.n_rows(), visit});
      const double* const own = truth.moves.at(rows[at].regime, scratch);
      for (int from = 0; from < cells.n_rows(); ++from) {
        for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
          chances.add(cells.columns[cell], own[cell]);
        }
        chances.close_row();
      }
    }
  }
  if (kinds.empty()) return nullptr;
  return std::make_shared<const StepPlan>(StepPlan{
      std::move(kinds), std::move(kind_of_row), values, RowSampler(chances)});
}

StepTally::StepTally(const Examination& examination,
                     std::shared_ptr<const StepPlan> plan)
    : examination_(&examination),
      plan_(std::move(plan)),
      tallies_(plan_->kinds.size() * examination.process.moves.cells.n_cells() *
               (examination.process.n_recorded + 1)),
      residuals_(tallies_.size()),
      moves_(examination.plan.panel.rows.size()) {}

void StepTally::draw(Stream& shared_stream, LongerLags* lags,
                     const Worker& worker) {
  const Process& process = examination_->process;
  const Plan& plan = examination_->plan;
  const StepPlan& steps = *plan_;
  const int width = process.n_recorded + 1;
  // For each history, its latest state, and one more than its earliest.
  std::vector<std::pair<int, int>> states;
  for (int history = 0; history < process.n_true(); ++history) {
    states.emplace_back(history % process.n_recorded,
                        1 + history / (process.n_true() / process.n_recorded));
  }
  std::fill(tallies_.begin(), tallies_.end(), Tally());
  ends_.clear();
  // A copy stays in registers.
  Stream stream = shared_stream;
  LongerLags::Run run;
  int* move = moves_.data();
  for (const Unit& unit : plan.panel.units) {
    int history =
        process.initial.cells.columns[plan.panel.rows[unit.begin].record];
    int before = 0;
    run.length = 0;
    for (std::size_t at = unit.begin + 1; at < unit.end; ++at) {
      if (at % kRowsPerLook <= 1) worker.checkpoint();
      const StepPlan::RowKind& kind = steps.kinds[steps.kind_of_row[at]];
      const RowSampler::Move next =
          steps.sampler.draw(kind.first_row + history, stream);
      const int to = states[next.to].first;
      if (lags != nullptr)
        lags->count(run, kind.visit, history, to, unit.weight);
      if (kind.visit >= 0) {
        *move = next.cell * width + before;
        Tally& tally = tallies_[*move++];
        const double x = steps.values == nullptr ? 0 : steps.values[at];
        tally.weight += unit.weight;
        tally.sum += unit.weight * x;
        tally.squares += unit.weight * x * x;
      }
      before = kind.visit >= 0 ? states[history].second : 0;
      history = next.to;
      const double stop = plan.stop[to];
      if (stop > 0 && plan.panel.rows[at].sight != Sight::kGap &&
          stream.uniform() < stop)
        break;
    }
    ends_.push_back(move - moves_.data());
  }
  shared_stream = stream;
  make_panel();
}

void StepTally::make_panel() {
  const Process& process = examination_->process;
  const SparseRows& cells = process.moves.cells;
  panel_.rows.clear();
  panel_.units.clear();
  tally_of_unit_.clear();
  int at = 0;
  for (const StepPlan::RowKind& kind : plan_->kinds) {
    Row visit = examination_->plan.panel.rows[kind.example];
    for (int from = 0; from < cells.n_rows(); ++from) {
      for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
        visit.record = cells.columns[cell] % process.n_recorded;
        for (int before = 0; before <= process.n_recorded; ++before, ++at) {
          if (tallies_[at].weight == 0) continue;
          panel_.units.push_back({panel_.rows.size(), panel_.rows.size() + 2,
                                  tallies_[at].weight});
          panel_.rows.push_back({0, visit.regime, from, visit.planned});
          panel_.rows.push_back(visit);
          tally_of_unit_.push_back(at);
        }
      }
    }
  }
}

const StepTally::Tally& StepTally::complete(Prediction& seen) {
  const int at = tally_of_unit_[seen.unit];
  seen.before = at % (examination_->process.n_recorded + 1) - 1;
  residuals_[at] = {seen.excess, seen.variance};
  return tallies_[at];
}

Frailty StepTally::frailty() const {
  Frailty result;
  std::size_t at = 0;
  for (std::size_t unit = 0; unit < ends_.size(); ++unit) {
    const double weight = examination_->plan.panel.units[unit].weight;
    for (; at < ends_[unit]; ++at) {
      const auto [excess, variance] = residuals_[moves_[at]];
      result.add(static_cast<int>(unit), weight, excess, variance);
    }
  }
  return result;
}

}  // namespace ergodic
