// Signs that some paths are copies of others, and so not independent of them.
#pragma once

#include "core/rearrange/runs.h"

namespace ergodic {

// True if two paths are the same and too varied for chance to explain it, or if
// many distinct paths all occur a multiple of the same number of times. Among
// independent paths, each from a chain of `order` that may be its own, the
// first has a chance of at most `risk`, and the second of about one in a
// million. A few copies among short paths go unseen.
bool has_copies(const CodedPaths& paths, int order, double risk);

}  // namespace ergodic
