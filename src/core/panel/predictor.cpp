#include "core/panel/predictor.h"

#include <algorithm>
#include <numeric>

namespace ergodic {
namespace {

SparseRows model_moves(const Process& process) {
  SparseRows moves = process.moves.cells;
  for (int& to : moves.columns) to %= process.n_recorded;
  return moves;
}

}  // namespace

SparseRows all_moves(int n_histories, int n_states) {
  SparseRows moves;
  for (int from = 0; from < n_histories; ++from) {
    for (int to = 0; to < n_states; ++to) moves.add(to, 1);
    moves.close_row();
  }
  return moves;
}

Predictor::Predictor(const Process& process, const SharedRows& shared,
                     bool sparse)
    : process_(&process),
      shared_(&shared),
      sparse_(sparse),
      has_timed_(process.has_timed()),
      all_timed_(process.all_timed()),
      moves_(sparse ? model_moves(process)
                    : all_moves(process.n_histories(), process.n_recorded)),
      filter_(process),
      spare_filter_(process),
      expected_(process.n_recorded),
      shares_(process.n_recorded) {
  for (int from = 0; from < moves_.n_rows(); ++from) {
    const int cell = moves_.find(from, from % process.n_recorded);
    stays_.push_back(cell < 0 ? -1 : cell - moves_.begin(from));
  }
}

void Predictor::expect(Filter& filter, int from) {
  const CellTable& emission = process_->emission;
  const double* const chances = emission.at(0, scratch_);
  const std::vector<double>& belief = filter.belief();
  std::fill(expected_.begin(), expected_.end(), 0.0);
  for (int cell = 0; cell < emission.cells.n_cells(); ++cell) {
    expected_[emission.cells.columns[cell]] +=
        belief[filter.emitter(cell)] * chances[cell];
  }
  if (!sparse_) return;
  for (int k = 0; k < moves_.size(from); ++k) {
    expected_[k] = expected_[moves_.columns[moves_.begin(from) + k]];
  }
}

const double* Predictor::shared_row(int kind, int from) {
  const double*& found =
      shared_rows_[static_cast<std::size_t>(kind) * moves_.n_rows() + from];
  if (found != nullptr) return found;
  const Row& row = shared_->rows[kind];
  const double* values = expected_.data();
  if (sparse_) {
    values = spare_filter_.values(row.regime) + moves_.begin(from);
  } else {
    LogProduct unused;
    spare_filter_.set_state(from);
    spare_filter_.move(row, unused);
    expect(spare_filter_, from);
  }
  if (n_shared_ == shared_values_.size()) shared_values_.emplace_back();
  std::vector<double>& kept = shared_values_[n_shared_++];
  kept.assign(values, values + moves_.size(from));
  found = kept.data();
  return found;
}

void Predictor::arrive(int record) {
  const Process& process = *process_;
  if (record >= process.n_recorded) {
    now_.before = -1;
    return;
  }
  const int size = process.n_histories();
  const int next = process.after(now_.from, record);
  now_.before = size == process.n_recorded
                    ? now_.from
                    : now_.from / (size / process.n_recorded);
  if (next != now_.from) stayed_ = 0;
  now_.from = process.direct && filter_.state() >= 0 ? filter_.state() : next;
}

void Predictor::finish_visit(int record) {
  const int from = now_.from;
  const int first = moves_.begin(from);
  const int stay = stays_[from];
  const double staying = stay < 0 ? 0 : now_.expected[stay];
  double stayed = 0;
  now_.dated = false;
  now_.shares = nullptr;
  if (record < process_->n_recorded) {
    now_.to = record;
    now_.cell = moves_.size(from) == process_->n_recorded
                    ? first + record
                    : moves_.find(from, record);
    now_.impossible = now_.cell < 0 || now_.expected[now_.cell - first] == 0;
    stayed = now_.cell - first == stay ? 1 : 0;
  } else {
    const SparseRows& records = process_->records;
    std::fill(shares_.begin(), shares_.end(), 0.0);
    for (int at = records.begin(record); at < records.end(record); ++at) {
      shares_[records.columns[at]] = now_.expected[records.columns[at]];
    }
    const double total = std::accumulate(shares_.begin(), shares_.end(), 0.0);
    now_.impossible = total == 0;
    now_.to = now_.impossible ? records.columns[records.begin(record)] : -1;
    now_.cell = now_.impossible ? first + now_.to : -1;
    if (total > 0) {
      for (double& share : shares_) share /= total;
      now_.shares = shares_.data();
      stayed = shares_[stay];
    }
  }
  now_.excess = staying - stayed;
  now_.variance = staying * (1 - staying);
  (*take_)(now_);
}

void Predictor::add_entry_rates(int regime) {
  const SparseRows& cells = process_->moves.cells;
  const double* const rates = filter_.values(regime);
  const std::vector<double>& belief = filter_.belief();
  for (int from = 0; from < cells.n_rows(); ++from) {
    if (belief[from] == 0) continue;
    for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
      const int to = cells.columns[cell];
      if (!process_->timed[to]) continue;
      expected_[process_->recorded_as(to)] += belief[from] * rates[cell];
    }
  }
}

// The hazard of all the entries together is exact. They share it as they share
// the rates at the two ends of the stretch.
void Predictor::predict_entries(const Row& row) {
  LogProduct lasting;
  std::fill(expected_.begin(), expected_.end(), 0.0);
  add_entry_rates(row.regime);
  bool possible = filter_.move(row, lasting);
  add_entry_rates(row.regime);
  const double rate = std::accumulate(expected_.begin(), expected_.end(), 0.0);
  const double hazard = rate > 0 ? std::max(-lasting.value(), 0.0) : 0;
  for (double& own : expected_) own *= rate > 0 ? hazard / rate : 0;

  const bool enters = row.sight == Sight::kEntry;
  if (enters) {
    const std::vector<double>& evidence = filter_.evidence(row.record);
    possible = possible && filter_.jump(row, lasting) &&
               filter_.see(evidence, lasting);
    if (!possible) filter_.recover(evidence);
  }
  now_.expected = expected_.data();
  now_.lasting = false;
  now_.shares = nullptr;
  now_.to = enters ? row.record : -1;
  now_.cell = enters ? moves_.begin(now_.from) + row.record : -1;
  now_.impossible = enters && !possible;
  now_.dated = true;
  now_.excess = (enters ? 1 : 0) - hazard;
  now_.variance = hazard;
  (*take_)(now_);
}

void Predictor::predict_visit(const Row& row) {
  LogProduct unused;
  expect(filter_, now_.from);
  now_.expected = expected_.data();
  now_.lasting = false;
  if (!all_timed_ || !row.watched) finish_visit(row.record);
  const std::vector<double>& evidence = filter_.evidence(row.record);
  if (!filter_.see(evidence, unused)) filter_.recover(evidence);
}

void Predictor::predict_row(const Row& row) {
  const Process& process = *process_;
  now_.planned = row.planned;
  now_.lag = row.lag;
  now_.stayed = stayed_;
  stayed_ += row.lag;
  const bool visit = row.sight == Sight::kVisit;
  const int kind = shared_->kinds.empty() ? -1 : shared_->kinds[row.planned];
  if (visit && kind >= 0 && filter_.state() == now_.from &&
      row.record < process.n_recorded) {
    now_.expected = shared_row(kind, now_.from);
    now_.lasting = true;
    finish_visit(row.record);
    filter_.set_state(process.after(now_.from, row.record));
    arrive(row.record);
    return;
  }
  LogProduct unused;
  if (has_timed_ && row.watched) {
    predict_entries(row);
  } else {
    filter_.move(row, unused);
  }
  if (visit) predict_visit(row);
  const bool idle = all_timed_ && visit && row.record == now_.from;
  if (row.sight != Sight::kPass && !idle) arrive(row.record);
}

void Predictor::run(const Panel& panel, const Worker& worker,
                    const std::function<void(const Prediction&)>& take) {
  const Process& process = *process_;
  take_ = &take;
  filter_.forget_regime();
  spare_filter_.forget_regime();
  shared_rows_.assign(shared_->rows.size() * moves_.n_rows(), nullptr);
  n_shared_ = 0;
  now_.unit = -1;
  for (const Unit& unit : panel.units) {
    ++now_.unit;
    now_.weight = unit.weight;
    if (unit.weight == 0) continue;
    for (std::size_t at = unit.begin; at < unit.end; ++at) {
      if (at % kRowsPerLook == 0) worker.checkpoint();
      const Row& row = panel.rows[at];
      const bool first_record = row.sight == Sight::kVisit && row.lag == 0;
      if (row.sight == Sight::kStart) {
        filter_.start(row);
        now_.from = row.record % process.n_histories();
      } else if (first_record) {
        LogProduct unused;
        const std::vector<double>& evidence = filter_.evidence(row.record);
        if (!filter_.see(evidence, unused)) filter_.recover(evidence);
        now_.from = process.records.columns[process.records.begin(row.record)];
      } else {
        if (row.sight != Sight::kGap) predict_row(row);
        continue;
      }
      now_.before = -1;
      stayed_ = 0;
    }
  }
}

}  // namespace ergodic
