#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include "circuit/engine/instruction.hpp"

namespace gfsim::circuit::engine {

/// The memory of one engine. Nothing in it moves or is freed before the engine is.
class Arena {
public:
    /// Zeroed, and safe to read as far to either side as kernels do.
    Limb* limbs(std::size_t count) {
        constexpr std::size_t margin = max_unrolled_limbs + 1;
        constexpr std::size_t least_chunk = 1024;
        if (free_.size() < count) {
            const std::size_t size = std::max(count, least_chunk);
            free_ = std::span(chunks_.emplace_back(size + 2 * margin)).subspan(margin, size);
        }
        Limb* const first = free_.data();
        free_ = free_.subspan(count);
        return first;
    }

    const Limb* limbs_of(std::span<const Limb> value) {
        Limb* const stored = limbs(value.size());
        std::ranges::copy(value, stored);
        return stored;
    }

    /// For plain data, which needs no destructor.
    template <typename Item>
    Item* keep_all(std::span<const Item> items) {
        auto* const stored = static_cast<Item*>(plain_.allocate(items.size_bytes(), alignof(Item)));
        std::ranges::uninitialized_copy(items, std::span(stored, items.size()));
        return stored;
    }

    template <typename Item>
    Item* keep(const Item& item) {
        return keep_all<Item>({&item, 1});
    }

    /// For anything else that must last as long as the engine.
    void adopt(std::shared_ptr<const void> owned) { adopted_.push_back(std::move(owned)); }

private:
    std::vector<std::shared_ptr<const void>> adopted_;
    std::vector<std::vector<Limb>> chunks_;
    std::span<Limb> free_;
    std::pmr::monotonic_buffer_resource plain_;
};

}  // namespace gfsim::circuit::engine
