#include "models/register_map.hpp"

#include "models/operation.hpp"

namespace gfsim::models {

registers::Map register_map_of(const circuit::Block& block) {
    if (block.operation.empty()) return {block, {}};
    return {block, find_operation(block.operation).secret_inputs};
}

}  // namespace gfsim::models
