// The one simulator: what a plan would record of a process.
//
// In continuous time it draws each jump, so it needs no matrix for any lag. A
// unit uses up one exponential variate at its rate of leaving, across rows and
// regimes, and jumps when that is spent.
#pragma once

#include <memory>
#include <vector>

#include "core/panel/filter.h"
#include "core/random/stream.h"
#include "core/support/parallel.h"

namespace ergodic {

// It keeps references to its arguments. Copies share their tables.
class Simulator {
 public:
  Simulator(const Process& process, const Plan& plan);

  // Overwrites `data` with one data set.
  void operator()(Stream& stream, Panel& data, const Worker& worker) const;

 private:
  // The running sums along each row of a table, by regime.
  struct Sums {
    explicit Sums(const CellTable& table);
    double total(int regime, int row) const;
    int draw(int regime, int row, Stream& stream) const;

    const SparseRows* cells;
    Matrix values;
  };
  struct Tables {
    Sums moves;
    Sums initial;
    Sums emission;
  };
  struct Walker {
    int state;
    // The last recorded state, and the hazard that is left until the next jump.
    int recorded;
    double budget;
  };

  void add_unit(const Unit& unit, Stream& stream, Panel& data,
                const Worker& worker) const;
  void add_cohort(const Unit& unit, std::int64_t copies, Filter& filter,
                  Stream& stream, Panel& data) const;
  // Follows the stretch of `row`, and leaves in it the lag after the last dated
  // entry. False if the record ended at one.
  bool jump_through(Row& row, Walker& walker, Stream& stream, Panel& data,
                    const Worker& worker) const;
  bool stops(int recorded, Stream& stream) const;

  const Process* process_;
  const Plan* plan_;
  std::shared_ptr<const Tables> tables_;
};

}  // namespace ergodic
