#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "models/core.hpp"

namespace gfsim::models {

/// The bytes of one operation's values in a queue.
int packed_bytes(const std::vector<Core::Port>& ports);
void pack(std::span<const Bits> values, std::span<unsigned char> bytes);
/// The values keep their widths.
void unpack(std::span<const unsigned char> bytes, std::span<Bits> values);

/// The operands that wait for an overlapped circuit, and the results that wait to be read. An
/// operation has its place from its write to its read, so the circuit never needs to stall.
class Queues {
public:
    using Entry = std::vector<Bits>;

    Queues(const Core& core, int depth);

    /// The bytes are of whole operations. They fail, and move nothing, unless all can be moved.
    bool write(std::span<const unsigned char> bytes);
    bool read(std::span<unsigned char> bytes);
    int operand_bytes() const { return operand_bytes_; }
    int result_bytes() const { return result_bytes_; }
    /// The value of registers::queue_status.
    std::uint64_t status() const;

    bool need_clock() const { return !operands_.empty() || in_flight_ > 0; }
    /// The next operation, which is then in flight.
    std::optional<Entry> take();
    void deliver(Entry results);
    /// Drops every operation that has no result yet.
    void abandon();
    /// Drops the results too.
    void clear();

private:
    std::size_t room() const;

    Entry blank_operands_;
    int operand_bytes_;
    int result_bytes_;
    std::size_t depth_;
    std::deque<Entry> operands_;
    std::size_t in_flight_ = 0;
    std::deque<Entry> results_;
};

}  // namespace gfsim::models
