#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <tlm>

namespace gfsim::models {

/// The bytes that a transaction moves. Disabled bytes at either end are no part of it, so a beat of
/// a wide bus may begin before the register that it means, and end after it.
class EnabledBytes {
public:
    /// `enables` is repeated over the data, and enables all of it if it is empty.
    EnabledBytes(const tlm::tlm_generic_payload& payload, std::size_t length,
                 std::span<const unsigned char> enables = {})
        : address_(payload.get_address()),
          data_(payload.get_data_ptr()),
          enables_(enables),
          end_(length) {
        if (enables_.empty()) return;
        while (end_ > 0 && !is_enabled(end_ - 1)) --end_;
        while (begin_ < end_ && !is_enabled(begin_)) ++begin_;
    }

    std::uint64_t address() const { return address_ + begin_; }
    /// From the first enabled byte to the last.
    std::span<unsigned char> data() const { return {data_ + begin_, end_ - begin_}; }

    bool has_gaps() const {
        for (std::size_t i = begin_; i < end_ && !enables_.empty(); ++i) {
            if (!is_enabled(i)) return true;
        }
        return false;
    }

    void write_to(unsigned char* target) const { copy(data().data(), target); }
    void read_from(const unsigned char* target) const { copy(target, data().data()); }

private:
    bool is_enabled(std::size_t index) const {
        return enables_[index % enables_.size()] != TLM_BYTE_DISABLED;
    }

    void copy(const unsigned char* from, unsigned char* to) const {
        if (enables_.empty()) {
            std::memcpy(to, from, end_);
            return;
        }
        for (std::size_t i = 0; i < end_ - begin_; ++i) {
            if (is_enabled(begin_ + i)) to[i] = from[i];
        }
    }

    std::uint64_t address_;
    unsigned char* data_;
    std::span<const unsigned char> enables_;
    std::size_t begin_ = 0;
    std::size_t end_;
};

}  // namespace gfsim::models
