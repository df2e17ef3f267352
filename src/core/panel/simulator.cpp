#include "core/panel/simulator.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/random/binomial.h"

namespace ergodic {
namespace {

constexpr std::size_t kWorkPerLook = 1 << 14;
// Past this many jumps in one stretch, its end is drawn from its distribution.
constexpr std::size_t kMostDrawnJumps = 256;
// About two gigabytes of rows.
constexpr std::size_t kMostRows = 80'000'000;

}  // namespace

Simulator::Sums::Sums(const CellTable& table)
    : cells(&table.cells), values(table.n_regimes(), table.cells.n_cells()) {
  std::vector<double> scratch;
  for (int regime = 0; regime < table.n_regimes(); ++regime) {
    const double* const own = table.at(regime, scratch);
    for (int row = 0; row < cells->n_rows(); ++row) {
      std::partial_sum(own + cells->begin(row), own + cells->end(row),
                       values.row(regime).data() + cells->begin(row));
    }
  }
}

double Simulator::Sums::total(int regime, int row) const {
  if (cells->size(row) == 0) return 0;
  return values(values.rows() > 1 ? regime : 0, cells->end(row) - 1);
}

int Simulator::Sums::draw(int regime, int row, Stream& stream) const {
  int cell = cells->begin(row);
  if (cells->size(row) > 1) {
    const double* const sums =
        values.row(values.rows() > 1 ? regime : 0).data();
    const double point = stream.uniform() * sums[cells->end(row) - 1];
    // A search without branches, which a random point would defeat. It splits a
    // wide row in eight, since those loads need not wait for each other.
    int left = cells->size(row);
    while (left > 16) {
      const int part = left / 8;
      int passed = 0;
      for (int k = 1; k < 8; ++k)
        passed += sums[cell + k * part - 1] <= point ? 1 : 0;
      cell += passed * part;
      left = passed == 7 ? left - 7 * part : part;
    }
    for (; left > 1; left -= left / 2) {
      cell += sums[cell + left / 2 - 1] <= point ? left / 2 : 0;
    }
  }
  return cells->columns[cell];
}

Simulator::Simulator(const Process& process, const Plan& plan)
    : process_(&process),
      plan_(&plan),
      tables_(std::make_shared<const Tables>(Tables{Sums(process.moves),
                                                    Sums(process.initial),
                                                    Sums(process.emission)})) {}

bool Simulator::stops(int recorded, Stream& stream) const {
  const double chance = plan_->stop[recorded];
  return chance > 0 && (chance == 1 || stream.uniform() < chance);
}

bool Simulator::jump_through(Row& row, Walker& walker, Stream& stream,
                             Panel& data, const Worker& worker) const {
  const Sums& moves = tables_->moves;
  double left = row.lag;
  for (std::size_t jumps = 1;; ++jumps) {
    const double rate = moves.total(row.regime, walker.state);
    if (rate * left <= walker.budget) {
      walker.budget -= rate * left;
      return true;
    }
    left -= walker.budget / rate;
    walker.budget = -std::log(stream.uniform());
    walker.state = moves.draw(row.regime, walker.state, stream);
    if (row.watched && process_->timed[walker.state]) {
      Row entry = row;
      entry.lag -= left;
      entry.record = process_->recorded_as(walker.state);
      // In data, a return to the last recorded state reads as a visit.
      entry.sight =
          entry.record == walker.recorded ? Sight::kVisit : Sight::kEntry;
      data.rows.push_back(entry);
      walker.recorded = entry.record;
      row.lag = left;
      if (stops(entry.record, stream)) return false;
    }
    if (jumps == kMostDrawnJumps && !(row.watched && process_->has_timed())) {
      Filter filter(*process_);
      LogProduct unused;
      Row rest = row;
      rest.lag = left;
      filter.set_state(walker.state);
      filter.move(rest, unused);
      worker.checkpoint();
      double point = stream.uniform();
      for (int to = 0; to < process_->n_true() && point > 0; ++to) {
        if (filter.belief()[to] > 0) walker.state = to;
        point -= filter.belief()[to];
      }
      return true;
    }
    if (jumps % kWorkPerLook == 0) {
      worker.checkpoint();
      if (data.rows.size() > kMostRows) {
        throw std::length_error("The model makes too many dated moves.");
      }
    }
  }
}

void Simulator::add_unit(const Unit& unit, Stream& stream, Panel& data,
                         const Worker& worker) const {
  const Process& process = *process_;
  const Row& first = plan_->panel.rows[unit.begin];
  const std::size_t begin = data.rows.size();
  Walker walker{tables_->initial.draw(first.regime, first.record, stream),
                first.record % process.n_recorded,
                process.continuous ? -std::log(stream.uniform()) : 0};
  data.rows.push_back(first);
  for (std::size_t at = unit.begin + 1; at < unit.end; ++at) {
    // Every multiple may be the first row of a unit, which the loop leaves out.
    if (at % kWorkPerLook <= 1) worker.checkpoint();
    Row row = plan_->panel.rows[at];
    if (process.continuous) {
      if (!jump_through(row, walker, stream, data, worker)) break;
    } else if (row.lag > 0) {
      walker.state = tables_->moves.draw(row.regime, walker.state, stream);
    }
    // The data's own entries are outcomes, and no part of the plan.
    if (row.sight == Sight::kEntry) row.sight = Sight::kPass;
    if (row.sight == Sight::kGap) continue;
    if (row.sight == Sight::kPass) {
      data.rows.push_back(row);
      continue;
    }
    const int recorded = tables_->emission.draw(0, walker.state, stream);
    const int set = plan_->censoring.empty() ? -1 : plan_->censoring[at];
    const bool censored = set >= 0 && process.records.find(set, recorded) >= 0;
    row.record = row.sight == Sight::kStart ? walker.state
                 : censored                 ? set
                                            : recorded;
    data.rows.push_back(row);
    if (censored) continue;
    walker.recorded = recorded;
    if (row.lag > 0 && stops(recorded, stream)) break;
  }
  data.units.push_back({begin, data.rows.size(), unit.weight});
}

void Simulator::add_cohort(const Unit& unit, std::int64_t copies,
                           Filter& filter, Stream& stream, Panel& data) const {
  const Row* const rows = plan_->panel.rows.data();
  LogProduct unused;
  filter.start(rows[unit.begin]);
  for (std::size_t at = unit.begin + 1; at < unit.end; ++at) {
    filter.move(rows[at], unused);
  }
  const std::vector<double>& chances = filter.belief();
  std::vector<double> rest(chances.size());
  std::partial_sum(chances.rbegin(), chances.rend(), rest.rbegin());
  for (int to = 0; copies > 0; ++to) {
    if (chances[to] == 0) continue;
    const std::int64_t n =
        draw_binomial(stream, copies, chances[to] / rest[to]);
    if (n == 0) continue;
    copies -= n;
    const std::size_t begin = data.rows.size();
    data.rows.insert(data.rows.end(), rows + unit.begin, rows + unit.end);
    data.rows.back().record = to;
    data.units.push_back({begin, data.rows.size(), static_cast<double>(n)});
  }
}

void Simulator::operator()(Stream& stream, Panel& data,
                           const Worker& worker) const {
  data.rows.clear();
  data.units.clear();
  const std::vector<Unit>& units = plan_->panel.units;
  if (plan_->copies.empty()) {
    for (const Unit& unit : units) add_unit(unit, stream, data, worker);
    return;
  }
  Filter filter(*process_);
  for (std::size_t at = 0; at < units.size(); ++at) {
    if (plan_->copies[at] == 0) continue;
    add_cohort(units[at], plan_->copies[at], filter, stream, data);
    worker.checkpoint();
  }
}

}  // namespace ergodic
