// The marginals of SOMCOT's coupling mu(x, y, x', y'), without its table.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/support/instructions.h"
#include "core/support/parallel.h"
#include "core/transport/somcot/coupling_tables.h"

namespace ergodic {

enum class MarginalMethod : std::uint8_t {
  kByDensity,
  kSupportLoop,
  kProducts
};

// kSupportLoop or kProducts, whichever is quicker for chains this sparse.
MarginalMethod method_by_density(const ChainPair& chains);

// Every gradient in mu is a sum of four terms with the shapes of
// CouplingTables, so under mirror descent log mu stays such a sum.
class MarginalFinder {
 public:
  // `chains` must outlive the finder. Only the support of their rows is used.
  MarginalFinder(const ChainPair& chains, MarginalMethod method,
                 Instructions instructions = fastest_instructions());

  // The marginals of the distribution, on the moves that both chains allow,
  // whose logarithm is the sum of `logs` plus a constant.
  void find(const CouplingTables& logs, CouplingTables& marginals,
            const Execution& execution = {});

 private:
  void normalise(CouplingTables& marginals) const;

  const ChainPair& chains_;
  std::unique_ptr<TermSummer> summer_;
  // For each state x, the logarithm of the unit in which its terms were summed.
  // normalise() brings them all to one unit.
  std::vector<double> levels_;
};

}  // namespace ergodic
