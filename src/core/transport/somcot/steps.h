// The settings of a SOMCOT round: the paper's proven ones, and ours.
#pragma once

namespace ergodic::somcot {

// The default changes no variable, and so only finds the marginals of mu.
struct Steps {
  // For entropic descent on mu, lambda_x and lambda_y.
  double eta = 0;
  double eta_x = 0;
  double eta_y = 0;
  // For projected ascent on alpha_x, alpha_y and V.
  double beta_x = 0;
  double beta_y = 0;
  double beta_flow = 0;
  // Whether each dual's step is divided by its Dual::scale, and the primal step
  // uses the duals extrapolated by one more step, as in Chambolle and Pock
  // (2011). If not, it uses the duals from before their step.
  bool adaptive = false;
  // Is added to the scales of V. On a cycle of pairs, V can fall only slowly.
  // Without this it would rise fast while the cycle has almost no mass, and
  // overshoot until the cycle has it all.
  double least_flow_scale = 0;
  // No conditional falls under this, nor mu under this times the chances of its
  // two moves. The default only keeps a variable from underflow.
  double floor = 1e-200;
  // The round's weight in the averages.
  double weight = 0;
};

// Steps that need no tuning, for chains with `n_pairs` pairs of states. Their
// convergence is measured, not proved.
Steps practical_steps(int n_pairs, double gamma);

// About how many rounds they take to settle.
double usual_rounds(double gamma);

// The steps that minimise each regret bound over `rounds` rounds, for chains of
// n and m states, times `weight`. The help page of somcot() derives
// them.
Steps theory_steps(int n, int m, double gamma, double rounds, double weight);

// With chance 1 - delta or more, those steps leave an error of at most this,
// for costs in [0, 1]: the paper's Theorem 1 with explicit constants.
double theory_error_bound(int n, int m, double gamma, double rounds,
                          double delta);

}  // namespace ergodic::somcot
