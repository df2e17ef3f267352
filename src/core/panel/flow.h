// A distribution carried over a time by rates Q, and the derivatives of that.
//
// Let a clock tick at the speed L of the fastest state, and let R = I + Q / L.
// Then a exp(Q t) is the sum over k of v_k = a R^k times the Poisson chance w_k
// of k ticks (Jensen 1953). No term is negative, so small chances keep their
// digits. Going back from a column b, u_k = w_k b + R u_(k+1), and the
// derivative of a exp(Q t) b in log Q[i, j] is Q[i, j] / L times the sum over k
// of v_k[i] (u_(k+1)[j] - u_(k+1)[i]).
//
// While a unit is watched, it is known not to enter a timed state. Those rates
// then drain the distribution, and lead nowhere. A long time is reached by
// squaring a dense matrix, so the cost grows only with its logarithm.
#pragma once

#include <vector>

#include "core/panel/process.h"

namespace ergodic {

// Use one for each thread. It keeps a reference to the process.
class Flow {
 public:
  explicit Flow(const Process& process);

  // `rates` has a value for each cell of the moves, and must outlive its use.
  void load(const double* rates, bool watched);

  // Replaces `a` by a multiple of a exp(Q lag), and returns the log of the
  // factor that was left out. Only the states with a positive entry in `wanted`
  // need be right, unless that is null.
  double forward(double* a, double lag, const double* wanted = nullptr);

  // Replaces `b` by a multiple of exp(Q lag) b, and sets the `derivatives` of
  // log(a exp(Q lag) b) in the log of each rate. `repeated` says that the last
  // call was forward() on the same values, whose ticks then serve again.
  void backward(const double* a, double* b, double lag, bool repeated,
                double* derivatives);

 private:
  bool is_long(double lag) const;
  // Sets weights_ to Poisson chances times exp(mean), ticks_ to the v_k, and
  // now_ to their weighted sum.
  void tick(const double* a, double mean);
  // The series forward and back, on few states. Rows are padded to a fixed
  // width, so that they stay in registers.
  template <int kWidth>
  void tick_densely();
  template <int kWidth>
  void untick_densely(double* b, double* derivatives) const;
  // The series back: as backward(), but the derivatives lack their factor.
  void untick(double* b, double* derivatives);
  double stay_put(double* a, double lag) const;
  // exp(Q lag) and the integral of exp(Q s) b a exp(Q (lag - s)), both times
  // exp(-log_scale), on the states that lie between `a` and `b`.
  struct Squared {
    Matrix chain;
    Matrix integral;
    double log_scale = 0;
  };
  Squared square(const double* a, const double* b, double lag,
                 bool integrate) const;

  const Process* process_;
  int size_;
  // The room that each v_k takes, which on few states is padded.
  int width_;
  bool all_timed_;
  // The most moves that any state needs in order to reach another.
  int depth_ = 1;
  std::vector<int> from_;
  std::vector<int> to_;

  const double* rates_ = nullptr;
  bool watched_ = false;
  double speed_ = 0;
  std::vector<double> leaving_;
  // R: its diagonal, and its value in each cell.
  std::vector<double> stay_;
  std::vector<double> move_;
  // On few states, R as a padded matrix.
  std::vector<double> dense_;
  // For each cell, 1 if it leads to its state, and 0 if it only drains.
  std::vector<double> open_;

  int n_ticks_ = 0;
  std::vector<double> weights_;
  std::vector<double> ticks_;
  std::vector<double> later_;
  std::vector<double> now_;
};

}  // namespace ergodic
