// An upper confidence limit for a chance, valid for any number of trials.
#pragma once

namespace ergodic {

// A limit for the chance q of an event seen `hits` times in `trials`. With
// probability 1 - exp(-surprise) it holds at every number of trials at once, so
// that number may depend on the outcomes.
//
// For each rate r, exp(-r hits) / (1 - q + q exp(-r))^trials is a martingale.
// The limit is the q at which a fixed mixture over rates reaches exp(surprise),
// by Ville's inequality. The log of the mixture is convex in (hits, q), so the
// limit is concave in `hits`, as well as increasing.
double anytime_limit(double hits, double trials, double surprise);

}  // namespace ergodic
