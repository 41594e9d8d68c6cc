#include "circuit/lanes/runner.hpp"

namespace gfsim::circuit::lanes {

void run_avx2(const Run* runs, std::size_t run_count, const std::uint32_t* stream, void* slots) {
    using Slot [[gnu::vector_size(narrow_slot_bytes)]] = std::uint64_t;
    run_all<Slot>(runs, run_count, stream, slots);
}

}  // namespace gfsim::circuit::lanes
