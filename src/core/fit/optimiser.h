// The one optimiser: Newton's method with Levenberg and Marquardt's damping,
// between bounds.
//
// An objective without second derivatives is climbed on the outer product of
// its scores (Berndt, Hall, Hall and Hausman 1974) while steps gain much, and
// then on BFGS updates of that. A likelihood need not be concave: the maximum
// found is the one uphill from the start.
#pragma once

#include <utility>
#include <vector>

#include "core/fit/status.h"
#include "core/panel/likelihood.h"

namespace ergodic {

class Objective {
 public:
  Objective() = default;
  Objective(const Objective&) = default;
  Objective& operator=(const Objective&) = default;
  virtual ~Objective() = default;

  // Sets the value and the gradient at `x`, and `outer` if it is asked for.
  virtual void evaluate(const Vector& x, bool with_outer,
                        Derivatives& result) = 0;
  // Does evaluate() always set `outer` and the exact `information`?
  virtual bool has_information() const = 0;
  // The least and the most that one step may make of `x[at]`.
  virtual std::pair<double, double> limits(const Vector& x, int at,
                                           const Derivatives& here) const = 0;
  // The weight of all the observations, which sets the rounding error.
  virtual double total_weight() const = 0;
};

// Keep one for refits: it reuses its memory.
class Optimiser {
 public:
  // Moves `x` uphill, where `here` has been evaluated, with `outer`. A
  // parameter on which the data say nothing keeps its value.
  FitStatus climb(Objective& objective, Vector& x, Derivatives& here,
                  const FitSettings& settings);

 private:
  // Sets step_ and trial_x_, and returns the gain that they promise, which is
  // negative if the damped `curvature` is not positive definite.
  double propose(const Objective& objective, const Vector& x,
                 const Derivatives& here, const Matrix& curvature,
                 double damping, const FitSettings& settings);
  // Gives trial_ the curvature of `here`, corrected along step_.
  void update_curvature(const Derivatives& here);

  Vector trial_x_;
  Derivatives trial_;
  Vector step_;
  Vector target_;
  Matrix system_;
  std::vector<bool> held_;
};

}  // namespace ergodic
